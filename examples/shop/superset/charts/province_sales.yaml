slice_name: 各省销售额
viz_type: country_map
params:
  select_country: china
  entity: iso_code
  metric: sales_30d
uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000004
dataset_uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000002
version: 1.0.0
