export { CheckPage } from "./CheckPage";
export { ExposurePage } from "./ExposurePage";
export { MembersPage } from "./MembersPage";
export { PoliciesPage } from "./PoliciesPage";
export { PolicyPage } from "./PolicyPage";
