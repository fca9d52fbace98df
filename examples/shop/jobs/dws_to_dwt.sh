#!/bin/bash
# 更新各主题宽表：累计值加上当天，30 日窗口重新计算。用法：dws_to_dwt.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
insert overwrite table ${APP}.dwt_uv_topic
select
    nvl(today.mid_id, old.mid_id),
    nvl(today.brand, old.brand),
    nvl(today.model, old.model),
    nvl(old.channel, today.channel),
    nvl(old.login_date_first, '$do_date'),
    if(today.mid_id is null, old.login_date_last, '$do_date'),
    nvl(today.login_count, 0),
    nvl(old.login_days_total, 0) + if(today.login_count > 0, 1, 0)
from ${APP}.dwt_uv_topic old
full outer join (
    select * from ${APP}.dws_uv_detail_daycount where dt = '$do_date'
) today on old.mid_id = today.mid_id;

insert overwrite table ${APP}.dwt_user_topic
select
    nvl(recent.user_id, old.user_id),
    nvl(old.login_date_first, if(recent.login_count > 0, '$do_date', null)),
    if(recent.login_count > 0, '$do_date', old.login_date_last),
    if(recent.order_count > 0, '$do_date', old.order_date_last),
    nvl(recent.login_days_30d, 0),
    nvl(old.login_days_total, 0) + if(recent.login_count > 0, 1, 0),
    nvl(recent.order_count_30d, 0),
    nvl(old.order_count_total, 0) + nvl(recent.order_count, 0),
    nvl(recent.order_amount_30d, 0),
    nvl(old.order_amount_total, 0) + nvl(recent.order_amount, 0),
    nvl(recent.payment_amount_30d, 0),
    nvl(old.payment_amount_total, 0) + nvl(recent.payment_amount, 0)
from ${APP}.dwt_user_topic old
full outer join (
    select
        user_id,
        sum(if(dt = '$do_date', login_count, 0)) as login_count,
        sum(if(dt = '$do_date', order_count, 0)) as order_count,
        sum(if(dt = '$do_date', order_amount, 0)) as order_amount,
        sum(if(dt = '$do_date', payment_amount, 0)) as payment_amount,
        sum(if(login_count > 0, 1, 0)) as login_days_30d,
        sum(order_count) as order_count_30d,
        sum(order_amount) as order_amount_30d,
        sum(payment_amount) as payment_amount_30d
    from ${APP}.dws_user_action_daycount
    where dt >= date_add('$do_date', -29) and dt <= '$do_date'
    group by user_id
) recent on old.user_id = recent.user_id;

insert overwrite table ${APP}.dwt_sku_topic
select
    nvl(recent.sku_id, old.sku_id),
    nvl(recent.view_count_30d, 0),
    nvl(old.view_count_total, 0) + nvl(recent.view_count, 0),
    nvl(recent.order_num_30d, 0),
    nvl(old.order_num_total, 0) + nvl(recent.order_num, 0),
    nvl(recent.order_amount_30d, 0),
    nvl(old.order_amount_total, 0) + nvl(recent.order_amount, 0),
    nvl(recent.refund_num_30d, 0),
    nvl(old.refund_num_total, 0) + nvl(recent.refund_num, 0)
from ${APP}.dwt_sku_topic old
full outer join (
    select
        sku_id,
        sum(if(dt = '$do_date', view_count, 0)) as view_count,
        sum(if(dt = '$do_date', order_num, 0)) as order_num,
        sum(if(dt = '$do_date', order_amount, 0)) as order_amount,
        sum(if(dt = '$do_date', refund_num, 0)) as refund_num,
        sum(view_count) as view_count_30d,
        sum(order_num) as order_num_30d,
        sum(order_amount) as order_amount_30d,
        sum(refund_num) as refund_num_30d
    from ${APP}.dws_sku_action_daycount
    where dt >= date_add('$do_date', -29) and dt <= '$do_date'
    group by sku_id
) recent on old.sku_id = recent.sku_id;

insert overwrite table ${APP}.dwt_area_topic
select
    nvl(recent.province_id, old.province_id),
    nvl(recent.province_name, old.province_name),
    nvl(recent.region_name, old.region_name),
    nvl(recent.order_amount, 0),
    nvl(recent.order_count_30d, 0),
    nvl(old.order_count_total, 0) + nvl(recent.order_count, 0),
    nvl(recent.order_amount_30d, 0),
    nvl(old.order_amount_total, 0) + nvl(recent.order_amount, 0)
from ${APP}.dwt_area_topic old
full outer join (
    select
        province_id,
        province_name,
        region_name,
        sum(if(dt = '$do_date', order_count, 0)) as order_count,
        sum(if(dt = '$do_date', order_amount, 0)) as order_amount,
        sum(order_count) as order_count_30d,
        sum(order_amount) as order_amount_30d
    from ${APP}.dws_area_stats_daycount
    where dt >= date_add('$do_date', -29) and dt <= '$do_date'
    group by province_id, province_name, region_name
) recent on old.province_id = recent.province_id;
"

hive -e "$sql"
