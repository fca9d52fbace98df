#!/bin/bash
# 用户报表：活跃、留存、漏斗和召回名单。用法：dwt_to_ads_user.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
insert overwrite table ${APP}.ads_uv_count partition (dt = '$do_date')
select
    count(if(login_date_last = '$do_date', mid_id, null)),
    count(if(login_date_last >= date_add(next_day('$do_date', 'MO'), -7), mid_id, null)),
    count(if(login_date_last >= trunc('$do_date', 'MM'), mid_id, null)),
    count(if(login_date_first = '$do_date', mid_id, null))
from ${APP}.dwt_uv_topic;

insert overwrite table ${APP}.ads_active_user_count partition (dt = '$do_date')
select user_level, dau, wau, mau, round(dau / mau, 4)
from (
    select
        u.user_level,
        count(if(t.login_date_last = '$do_date', t.user_id, null)) as dau,
        count(if(t.login_date_last >= date_add('$do_date', -6), t.user_id, null)) as wau,
        count(if(t.login_days_30d > 0, t.user_id, null)) as mau
    from ${APP}.dwt_user_topic t
    join ${APP}.dwd_dim_user_info_his u on t.user_id = u.user_id
    where u.end_date = '9999-12-31'
    group by u.user_level
) levels;

insert overwrite table ${APP}.ads_user_retention partition (dt = '$do_date')
select
    login_date_first,
    datediff('$do_date', login_date_first),
    count(user_id),
    sum(if(login_date_last = '$do_date', 1, 0)),
    round(sum(if(login_date_last = '$do_date', 1, 0)) / count(user_id), 4)
from ${APP}.dwt_user_topic
where login_date_first between date_add('$do_date', -7) and date_add('$do_date', -1)
group by login_date_first;

insert overwrite table ${APP}.ads_user_funnel partition (dt = '$do_date')
select
    login_users,
    cart_users,
    order_users,
    payment_users,
    round(order_users / login_users, 4),
    round(payment_users / order_users, 4)
from (
    select
        sum(if(login_count > 0, 1, 0)) as login_users,
        sum(if(cart_count > 0, 1, 0)) as cart_users,
        sum(if(order_count > 0, 1, 0)) as order_users,
        sum(if(payment_count > 0, 1, 0)) as payment_users
    from ${APP}.dws_user_action_daycount
    where dt = '$do_date'
) stages;

-- 用户表里的手机号已脱敏，发短信用的是最近一笔订单的收货电话
insert overwrite table ${APP}.ads_recall_user_list partition (dt = '$do_date')
select
    t.user_id,
    u.real_name,
    o.consignee_tel,
    datediff('$do_date', t.login_date_last),
    t.payment_amount_total
from ${APP}.dwt_user_topic t
join ${APP}.dwd_dim_user_info_his u on t.user_id = u.user_id and u.end_date = '9999-12-31'
join (
    select user_id, consignee_tel, row_number() over (partition by user_id order by create_time desc) as rn
    from ${APP}.dwd_fact_order_info
    where dt >= date_add('$do_date', -365)
) o on t.user_id = o.user_id and o.rn = 1
where t.login_date_last < date_add('$do_date', -30)
  and t.payment_amount_total > 0;
"

hive -e "$sql"
