table_name: ads_area_sale
schema: shop_report
sql: null
metrics:
  - metric_name: sales_30d
    expression: SUM(order_amount_30d)
columns:
  - column_name: province_name
    verbose_name: 省份名称
    expression: null
  - column_name: iso_code
    verbose_name: ISO 3166-2 代码
    expression: null
  - column_name: region_name
    verbose_name: 大区名称
    expression: null
  - column_name: order_amount_day
    verbose_name: 当日下单金额
    expression: null
  - column_name: order_amount_30d
    verbose_name: 最近30日下单金额
    expression: null
  - column_name: region_share
    verbose_name: 最近30日在大区内的占比
    expression: null
uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000002
database_uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000001
version: 1.0.0
