/** What is downloaded only once it is asked for. */

export { Allocation } from "./Allocation";
export { Rules, Runs, Values } from "./Analyses";
export { Assign } from "./class/Assign";
export { Export } from "./Export";
export { Marks } from "./class/Marks";
export { Practice } from "./practice/Practice";
export { RunDrawer } from "./RunDrawer";
export { Strip } from "./Strip";
export { Teach } from "./Teach";
