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
};
