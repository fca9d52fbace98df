import type { Translation } from "@/i18n/translation";

export const en = {
  search: "Search",
  placeholder: "Search tables, columns and descriptions",
  hint: "Every table, view and file that a job defines, reads or writes.",
  seeAll: "All results for “{{q}}”",
  results_one: "{{count, number}} result",
  results_other: "{{count, number}} results",
  typo: "for a similar spelling",
  nothing: "Nothing matches",
  nothingHint: "Try fewer words, part of a name, or fewer filters.",
  form: {
    raw: "Raw",
    masked: "Masked",
    hashed: "Hashed",
    aggregated: "Aggregated",
    derived: "Derived",
  },
  export: "Export CSV",
  importHint:
    "Export the catalog, edit descriptions, owners and tags in a spreadsheet, and bring it back. All its edits are made, or none.",
  file: "File",
  encoding: "Encoding",
  overwrite: "Let rows without a revision replace what is there",
  imported_one: "{{count, number}} row was imported.",
  imported_other: "{{count, number}} rows were imported.",
  import: "Import CSV",
  ignored: "These columns were left out: {{names}}",
};

export const zh: Translation<typeof en> = {
  search: "搜索",
  placeholder: "搜索表、字段和描述",
  hint: "作业定义、读取或写入的所有表、视图和文件。",
  seeAll: "查看“{{q}}”的全部结果",
  results_other: "{{count, number}} 条结果",
  typo: "（按相近的拼写匹配）",
  nothing: "没有匹配的结果",
  nothingHint: "试试减少关键词、只输入名称的一部分，或去掉筛选条件。",
  form: {
    raw: "明文",
    masked: "已脱敏",
    hashed: "已哈希",
    aggregated: "已聚合",
    derived: "派生",
  },
  export: "导出 CSV",
  importHint:
    "先导出目录，在电子表格中修改描述、负责人和标签，再导入回来。所有修改要么全部生效，要么都不生效。",
  file: "文件",
  encoding: "编码",
  overwrite: "允许没有修订号的行覆盖已有内容",
  imported_other: "已导入 {{count, number}} 行。",
  import: "导入 CSV",
  ignored: "以下列未导入：{{names}}",
};
