#!/bin/bash
# 把一天的日志文件装入 ODS。用法：hdfs_to_ods_log.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
load data inpath '/origin_data/$APP/log/topic_start/$do_date'
overwrite into table ${APP}.ods_start_log partition (dt = '$do_date');

load data inpath '/origin_data/$APP/log/topic_event/$do_date'
overwrite into table ${APP}.ods_event_log partition (dt = '$do_date');
"

hive -e "$sql"
