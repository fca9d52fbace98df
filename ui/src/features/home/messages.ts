import type { Translation } from "@/i18n/translation";

export const en = {
  title: "Follow any number to its source",
  subtitle: "Find a table or a column, see how it is computed, and see what depends on it.",
  datasets: "Datasets",
  columns: "Columns",
  edges: "Column edges",
  layers: "Warehouse layers",
  tables_one: "{{count, number}} table",
  tables_other: "{{count, number}} tables",
  coverage: "Lineage coverage",
  coverageHint:
    "The share of jobs whose lineage is whole. Each of the others says what is missing, and on which line.",
  start: "Start a trace",
  recent: "Recent changes",
  more: "See all",
  empty: "Load your first folder",
  emptyHint:
    "Point Catchment at a folder of SQL files and shell scripts. They are read, never run.",
  getToken: "Create a token",
};

export const zh: Translation<typeof en> = {
  title: "每一个数字，都能追溯到源头",
  subtitle: "找到表或字段，看它如何计算，又被谁依赖。",
  datasets: "数据集",
  columns: "字段",
  edges: "字段血缘关系",
  layers: "数仓分层",
  tables_other: "{{count, number}} 张表",
  coverage: "血缘覆盖率",
  coverageHint: "血缘完整的作业所占的比例。其余作业会指出缺少什么、在哪一行。",
  start: "从这里开始追溯",
  recent: "最近变更",
  more: "查看全部",
  empty: "导入第一个目录",
  emptyHint: "把存放 SQL 文件和 Shell 脚本的目录交给 Catchment。脚本只会被读取，不会被执行。",
  getToken: "创建令牌",
};
