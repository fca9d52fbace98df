table_name: ads_gmv_daycount
schema: shop_report
sql: null
metrics:
  - metric_name: gmv
    expression: SUM(gmv_amount)
columns:
  - column_name: order_count
    verbose_name: 订单数
    expression: null
  - column_name: gmv_amount
    verbose_name: 成交总额
    expression: null
  - column_name: payment_amount
    verbose_name: 实付金额
    expression: null
  - column_name: refund_amount
    verbose_name: 退款金额
    expression: null
  - column_name: avg_order_amount
    verbose_name: 平均每单金额
    expression: null
uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000003
database_uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000001
version: 1.0.0
