dashboard_title: 销售看板
position:
  CHART-gmv:
    id: CHART-gmv
    type: CHART
    meta:
      sliceName: 当日成交总额
      uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000005
  CHART-province:
    id: CHART-province
    type: CHART
    meta:
      sliceName: 各省销售额
      uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000004
uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000006
version: 1.0.0
