#!/bin/bash
# 用户拉链表，敏感字段在这里脱敏。用法：ods_to_dwd_user_his.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
-- 当天有变化的用户：旧记录到前一天失效，新记录从当天生效
insert overwrite table ${APP}.dwd_dim_user_info_his_tmp
select
    his.user_id,
    his.login_name,
    his.real_name,
    his.phone_num,
    his.id_card,
    his.email,
    his.gender,
    his.birth_year,
    his.user_level,
    his.create_time,
    his.start_date,
    if(changed.id is not null and his.end_date = '9999-12-31',
       cast(date_sub('$do_date', 1) as string), his.end_date) as end_date
from ${APP}.dwd_dim_user_info_his his
left join (select id from ${APP}.ods_user_info where dt = '$do_date') changed
    on his.user_id = changed.id
where his.start_date < '$do_date'
union all
select
    id as user_id,
    login_name,
    concat(substr(real_name, 1, 1), '**') as real_name,
    concat(substr(phone_num, 1, 3), '****', substr(phone_num, 8, 4)) as phone_num,
    sha2(id_card, 256) as id_card,
    regexp_replace(email, '^[^@]+', '***') as email,
    gender,
    year(birthday) as birth_year,
    user_level,
    create_time,
    '$do_date' as start_date,
    '9999-12-31' as end_date
from ${APP}.ods_user_info
where dt = '$do_date'
  and id is not null;

insert overwrite table ${APP}.dwd_dim_user_info_his
select * from ${APP}.dwd_dim_user_info_his_tmp;
"

hive -e "$sql"
