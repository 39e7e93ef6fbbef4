/** What is downloaded only once it is asked for. */

export { Allocation } from "./Allocation";
export { Rules, Runs, Values } from "./Analyses";
export { Export } from "./Export";
export { Marks } from "./Marks";
export { Practice } from "./Practice";
export { RunDrawer } from "./RunDrawer";
export { Strip } from "./Strip";
export { Teach } from "./Teach";
