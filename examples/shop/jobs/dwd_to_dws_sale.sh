#!/bin/bash
# 按天汇总商品和地区的销售，数据量大，用 Spark 运行。用法：dwd_to_dws_sale.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
insert overwrite table ${APP}.dws_sku_action_daycount partition (dt = '$do_date')
select
    sku_id,
    sum(display_count),
    sum(view_count),
    sum(order_num),
    sum(order_amount),
    sum(refund_num),
    sum(refund_amount)
from (
    select sku_id, count(ts) as display_count, 0 as view_count, 0 as order_num, 0 as order_amount,
           0 as refund_num, 0 as refund_amount
    from ${APP}.dwd_display_log
    where dt = '$do_date'
    group by sku_id
    union all
    select sku_id, 0, count(ts), 0, 0, 0, 0
    from ${APP}.dwd_page_log
    where dt = '$do_date' and page_id = 'sku_detail'
    group by sku_id
    union all
    select sku_id, 0, 0, sku_num, split_final_amount, 0, 0
    from ${APP}.dwd_fact_order_detail
    where dt = '$do_date'
    union all
    select sku_id, 0, 0, 0, 0, refund_num, refund_amount
    from ${APP}.dwd_fact_order_refund
    where dt = '$do_date'
) actions
group by sku_id;

insert overwrite table ${APP}.dws_area_stats_daycount partition (dt = '$do_date')
select
    a.province_id,
    a.province_name,
    a.region_name,
    nvl(s.login_count, 0),
    nvl(o.order_count, 0),
    nvl(o.order_amount, 0),
    nvl(p.payment_amount, 0)
from ${APP}.dwd_dim_area a
left join (
    select area_code, count(ts) as login_count
    from ${APP}.dwd_start_log
    where dt = '$do_date'
    group by area_code
) s on a.area_code = s.area_code
left join (
    select province_id, count(order_id) as order_count, sum(final_amount) as order_amount
    from ${APP}.dwd_fact_order_info
    where dt = '$do_date'
    group by province_id
) o on a.province_id = o.province_id
left join (
    select province_id, sum(payment_amount) as payment_amount
    from ${APP}.dwd_fact_payment_info
    where dt = '$do_date'
    group by province_id
) p on a.province_id = p.province_id;
"

spark-sql --master yarn --name "dwd_to_dws_sale_$do_date" -e "$sql"
