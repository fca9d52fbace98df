slice_name: 当日成交总额
viz_type: big_number_total
params:
  metric: gmv
uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000005
dataset_uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000003
version: 1.0.0
