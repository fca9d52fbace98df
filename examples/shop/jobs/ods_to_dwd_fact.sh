#!/bin/bash
# 订单明细、支付、退单和购物车事实表。用法：ods_to_dwd_fact.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
insert overwrite table ${APP}.dwd_fact_order_detail partition (dt = '$do_date')
select
    d.id,
    d.order_id,
    o.user_id,
    d.sku_id,
    o.province_id,
    d.source_type,
    d.sku_num,
    d.order_price * d.sku_num,
    round(o.final_amount * d.order_price * d.sku_num / o.original_amount, 2),
    d.create_time
from ${APP}.ods_order_detail d
join ${APP}.ods_order_info o on d.order_id = o.id
where d.dt = '$do_date'
  and o.dt = '$do_date';

insert overwrite table ${APP}.dwd_fact_payment_info partition (dt = '$do_date')
select p.id, p.order_id, p.user_id, o.province_id, p.payment_type, p.total_amount, p.payment_time
from ${APP}.ods_payment_info p
join ${APP}.ods_order_info o on p.order_id = o.id
where p.dt = '$do_date'
  and o.dt = '$do_date'
  and p.id is not null;

insert overwrite table ${APP}.dwd_fact_order_refund partition (dt = '$do_date')
select id, order_id, user_id, sku_id, refund_num, refund_amount, refund_reason, create_time
from ${APP}.ods_order_refund_info
where dt = '$do_date';

insert overwrite table ${APP}.dwd_fact_cart_info partition (dt = '$do_date')
select id, user_id, sku_id, sku_num, cart_price * sku_num, create_time
from ${APP}.ods_cart_info
where dt = '$do_date'
  and is_ordered = '0';
"

hive -e "$sql"
