import type { Translation } from "@/i18n/translation";

export const en = {
  title: "Audit log",
  hint: "Who changed what, and when. Each event is chained to the one before it by a hash.",
  asset: "Dataset",
  assetExample: "schema.table",
  assets: "Datasets",
  actor: "Actor",
  action: "Action",
  from: "From",
  to: "To",
  time: "Time",
  subject: "Subject",
  revision: "Revision",
  hash: "Hash",
  details: "Details",
  event: "Event {{sequence}}",
  change: "What changed",
  noValues: "This event records no changed values.",
  nothing: "No events match",
  nothingHint: "Widen the dates, or check the full name of the dataset or actor.",
  actions: {
    job: {
      create: "Job added",
      update: "Job changed",
      resolve: "Job re-analysed",
      retire: "Job retired",
    },
    asset: {
      create: "Dataset added",
      update: "Dataset changed",

      retire: "Dataset removed",
    },
    user: { create: "User added", update: "User changed", delete: "User deleted" },
    token: { create: "Token created", revoke: "Token revoked" },
  },
};

export const zh: Translation<typeof en> = {
  title: "审计日志",
  hint: "谁在什么时候改了什么。每条事件都通过哈希与前一条相连。",
  asset: "数据集",
  assetExample: "库名.表名",
  assets: "数据集",
  actor: "操作者",
  action: "动作",
  from: "开始日期",
  to: "结束日期",
  time: "时间",
  subject: "对象",
  revision: "修订号",
  hash: "哈希",
  details: "详情",
  event: "事件 {{sequence}}",
  change: "变更内容",
  noValues: "这条事件没有记录值的变化。",
  nothing: "没有匹配的事件",
  nothingHint: "请放宽日期范围，或检查数据集和操作者的完整名称。",
  actions: {
    job: { create: "新增作业", update: "修改作业", resolve: "重新解析作业", retire: "下线作业" },
    asset: {
      create: "新增数据集",
      update: "修改数据集",

      retire: "移除数据集",
    },
    user: { create: "新增用户", update: "修改用户", delete: "删除用户" },
    token: { create: "创建令牌", revoke: "吊销令牌" },
  },
};
