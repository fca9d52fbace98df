export { PasswordPage } from "./PasswordPage";
export { TokensPage } from "./TokensPage";
export { UsersPage } from "./UsersPage";
export { SourcesPage } from "./SourcesPage";
