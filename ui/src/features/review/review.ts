export { UnusedPage } from "./UnusedPage";
export { WorklistPage } from "./WorklistPage";
