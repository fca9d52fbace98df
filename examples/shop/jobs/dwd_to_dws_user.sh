#!/bin/bash
# 按天汇总设备和用户的行为。用法：dwd_to_dws_user.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
insert overwrite table ${APP}.dws_uv_detail_daycount partition (dt = '$do_date')
select
    s.mid_id,
    s.brand,
    s.model,
    s.channel,
    s.login_count,
    nvl(p.page_count, 0),
    nvl(p.during_seconds, 0)
from (
    select mid_id, max(brand) as brand, max(model) as model, max(channel) as channel, count(ts) as login_count
    from ${APP}.dwd_start_log
    where dt = '$do_date'
    group by mid_id
) s
left join (
    select mid_id, count(page_id) as page_count, floor(sum(during_ms) / 1000) as during_seconds
    from ${APP}.dwd_page_log
    where dt = '$do_date'
    group by mid_id
) p on s.mid_id = p.mid_id;

with logins as (
    select user_id, count(ts) as login_count
    from ${APP}.dwd_start_log
    where dt = '$do_date' and user_id is not null
    group by user_id
),
carts as (
    select user_id, count(cart_id) as cart_count
    from ${APP}.dwd_fact_cart_info
    where dt = '$do_date' and date_format(create_time, 'yyyy-MM-dd') = '$do_date'
    group by user_id
),
orders as (
    select user_id, count(distinct order_id) as order_count, sum(split_final_amount) as order_amount
    from ${APP}.dwd_fact_order_detail
    where dt = '$do_date'
    group by user_id
),
payments as (
    select user_id, count(payment_id) as payment_count, sum(payment_amount) as payment_amount
    from ${APP}.dwd_fact_payment_info
    where dt = '$do_date'
    group by user_id
),
refunds as (
    select user_id, count(refund_id) as refund_count, sum(refund_amount) as refund_amount
    from ${APP}.dwd_fact_order_refund
    where dt = '$do_date'
    group by user_id
)
insert overwrite table ${APP}.dws_user_action_daycount partition (dt = '$do_date')
select
    u.user_id,
    nvl(logins.login_count, 0),
    nvl(carts.cart_count, 0),
    nvl(orders.order_count, 0),
    nvl(orders.order_amount, 0),
    nvl(payments.payment_count, 0),
    nvl(payments.payment_amount, 0),
    nvl(refunds.refund_count, 0),
    nvl(refunds.refund_amount, 0)
from ${APP}.dwd_dim_user_info_his u
left join logins on u.user_id = logins.user_id
left join carts on u.user_id = carts.user_id
left join orders on u.user_id = orders.user_id
left join payments on u.user_id = payments.user_id
left join refunds on u.user_id = refunds.user_id
where '$do_date' between u.start_date and u.end_date
  and coalesce(logins.user_id, carts.user_id, orders.user_id, payments.user_id, refunds.user_id) is not null;
"

hive -e "$sql"
