/** What is downloaded only once it is asked for. */

export { Allocation } from "./Allocation";
export { Rules, Runs, Values } from "./Analyses";
export { Assign } from "./class/Assign";
export { Marks } from "./class/Marks";
export { Export } from "./Export";
export { Practice } from "./practice/Practice";
export { RunDrawer } from "./RunDrawer";
export { Strip } from "./Strip";
export { Teach } from "./Teach";
