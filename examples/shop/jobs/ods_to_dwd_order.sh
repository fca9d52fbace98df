#!/bin/bash
# 订单累积型快照：把当天的状态变化并入下单日期所在的分区。用法：ods_to_dwd_order.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
set hive.exec.dynamic.partition.mode=nonstrict;

with milestones as (
    select
        order_id,
        max(if(order_status = 'PAID', operate_time, null)) as payment_time,
        max(if(order_status = 'SHIPPED', operate_time, null)) as delivery_time,
        max(if(order_status = 'FINISHED', operate_time, null)) as finish_time,
        max(if(order_status = 'CANCELLED', operate_time, null)) as cancel_time
    from ${APP}.ods_order_status_log
    where dt = '$do_date'
    group by order_id
),
today as (
    select o.*, m.payment_time, m.delivery_time, m.finish_time, m.cancel_time
    from ${APP}.ods_order_info o
    left join milestones m on o.id = m.order_id
    where o.dt = '$do_date'
),
earlier as (
    select f.*
    from ${APP}.dwd_fact_order_info f
    where f.dt in (
        select date_format(i.create_time, 'yyyy-MM-dd')
        from ${APP}.ods_order_info i
        where i.dt = '$do_date'
    )
)
insert overwrite table ${APP}.dwd_fact_order_info partition (dt)
select
    nvl(today.id, earlier.order_id),
    nvl(today.user_id, earlier.user_id),
    nvl(today.province_id, earlier.province_id),
    nvl(today.order_status, earlier.order_status),
    nvl(today.consignee_tel, earlier.consignee_tel),
    nvl(today.create_time, earlier.create_time),
    nvl(today.payment_time, earlier.payment_time),
    nvl(today.delivery_time, earlier.delivery_time),
    nvl(today.finish_time, earlier.finish_time),
    nvl(today.cancel_time, earlier.cancel_time),
    nvl(today.original_amount, earlier.original_amount),
    nvl(today.discount_amount, earlier.discount_amount),
    nvl(today.freight_amount, earlier.freight_amount),
    nvl(today.final_amount, earlier.final_amount),
    nvl(date_format(today.create_time, 'yyyy-MM-dd'), earlier.dt)
from earlier
full outer join today on earlier.order_id = today.id;
"

hive -e "$sql"
