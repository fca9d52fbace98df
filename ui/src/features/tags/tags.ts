export { TagPage } from "./TagPage";
export { TagsPage } from "./TagsPage";
