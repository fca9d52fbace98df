export { AssetPage } from "./AssetPage";
export { ColumnsTab } from "./ColumnsTab";
export { HistoryTab } from "./HistoryTab";
export { JobsTab } from "./JobsTab";
export { UsageTab } from "./UsageTab";
