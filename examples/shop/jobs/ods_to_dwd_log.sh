#!/bin/bash
# 解析 JSON 日志。用法：ods_to_dwd_log.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
insert overwrite table ${APP}.dwd_start_log partition (dt = '$do_date')
select
    get_json_object(line, '$.common.mid'),
    get_json_object(line, '$.common.uid'),
    get_json_object(line, '$.common.brand'),
    get_json_object(line, '$.common.model'),
    get_json_object(line, '$.common.os'),
    get_json_object(line, '$.common.channel'),
    get_json_object(line, '$.common.version'),
    get_json_object(line, '$.common.area'),
    get_json_object(line, '$.start.entry'),
    cast(get_json_object(line, '$.start.loading_ms') as bigint),
    cast(get_json_object(line, '$.ts') as bigint)
from ${APP}.ods_start_log
where dt = '$do_date'
  and get_json_object(line, '$.common.mid') is not null;

-- 客户端成批上报，events 里的各个事件以竖线分隔
insert overwrite table ${APP}.dwd_base_event_log partition (dt = '$do_date')
select
    c.mid,
    c.uid,
    c.area,
    get_json_object(e.event, '$.name'),
    get_json_object(e.event, '$.body'),
    cast(get_json_object(e.event, '$.ts') as bigint)
from ${APP}.ods_event_log
lateral view json_tuple(get_json_object(line, '$.common'), 'mid', 'uid', 'area') c as mid, uid, area
lateral view explode(split(get_json_object(line, '$.events'), '[|]')) e as event
where dt = '$do_date';

insert overwrite table ${APP}.dwd_page_log partition (dt = '$do_date')
select
    mid_id,
    user_id,
    p.page_id,
    p.last_page_id,
    if(p.page_id = 'sku_detail', p.item, null),
    cast(p.during_ms as bigint),
    ts
from ${APP}.dwd_base_event_log
lateral view json_tuple(event_json, 'page_id', 'last_page_id', 'item', 'during_ms') p
    as page_id, last_page_id, item, during_ms
where dt = '$do_date'
  and event_name = 'page';

insert overwrite table ${APP}.dwd_display_log partition (dt = '$do_date')
select
    mid_id,
    user_id,
    get_json_object(event_json, '$.page_id'),
    d.sku_id,
    d.slot + 1,
    ts
from ${APP}.dwd_base_event_log
lateral view posexplode(split(get_json_object(event_json, '$.sku_ids'), ',')) d as slot, sku_id
where dt = '$do_date'
  and event_name = 'display';
"

hive -e "$sql"
