export { JobPage } from "./JobPage";
export { JobsPage } from "./JobsPage";
export { RunsPage } from "./RunsPage";
