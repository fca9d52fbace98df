# The example shop's checks. Send them with: catchment quality apply examples/quality/rules.yaml
rules:
  - name: order_amount_present
    description: 每笔订单都有应付金额
    table: shop.ods_order_info
    partition: dt = '${date}'
    check: {type: completeness, columns: [final_amount]}
    owner: engineer

  - name: order_status_known
    table: shop.ods_order_info
    partition: dt = '${date}'
    check:
      type: allowed_values
      column: order_status
      values: [CREATED, PAID, SHIPPED, FINISHED, CANCELLED]

  - name: order_id_unique
    table: shop.ods_order_info
    partition: dt = '${date}'
    check: {type: uniqueness, columns: [id]}

  - name: order_count_as_usual
    table: shop.ods_order_info
    partition: dt = '${date}'
    check: {type: row_count, days: 7}
    threshold: {metric: change, max: 0.3}
    severity: warning

  - name: order_amount_profile
    table: shop.ods_order_info
    partition: dt = '${date}'
    check: {type: profiling, columns: [original_amount]}

  - name: detail_has_its_order
    table: shop.ods_order_detail
    partition: dt = '${date}'
    check:
      type: references
      columns: [order_id]
      reference:
        table: shop.ods_order_info
        columns: [id]
        partition: dt = '${date}'

  - name: payment_in_its_day
    description: 支付时间没有漂移到相邻的分区
    table: shop.ods_payment_info
    partition: dt = '${date}'
    check: {type: drift, column: payment_time}

  - name: split_amount_present
    table: shop.dwd_fact_order_detail
    partition: dt = '${date}'
    check: {type: completeness, columns: [split_final_amount]}
    threshold: {metric: failed_share, max: 0.01}

  - name: payment_as_in_ods
    table: shop.dwd_fact_payment_info
    partition: dt = '${date}'
    check:
      type: accuracy
      columns: [payment_id, payment_amount]
      reference:
        table: shop.ods_payment_info
        columns: [id, total_amount]
        partition: dt = '${date}'

  - name: user_history_unbroken
    description: 拉链表不重叠、不断链，每个用户只有一条当前记录
    table: shop.dwd_dim_user_info_his
    check: {type: zipper, key: [user_id], start: start_date, end: end_date}

  - name: user_phone_masked
    table: shop.dwd_dim_user_info_his
    check: {type: masked, column: phone_num, holds: phone}

  - name: user_id_card_masked
    table: shop.dwd_dim_user_info_his
    check: {type: masked, column: id_card, holds: id_card}

  - name: gmv_plausible
    table: shop.ads_gmv_daycount
    partition: dt = '${date}'
    check: {type: range, column: gmv_amount, min: 1000, max: 1000000}
