#!/bin/bash
# 把业务库导出的文件装入 ODS。用法：hdfs_to_ods_db.sh first|all [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$2" ]; then
    do_date=$2
else
    do_date=$(date -d "-1 day" +%F)
fi

# 省份和大区几乎不变，只在首次装载
sql_once="
load data inpath '/origin_data/$APP/db/base_province/$do_date'
overwrite into table ${APP}.ods_base_province;

load data inpath '/origin_data/$APP/db/base_region/$do_date'
overwrite into table ${APP}.ods_base_region;
"

sql_daily="
load data inpath '/origin_data/$APP/db/user_info/$do_date'
overwrite into table ${APP}.ods_user_info partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/order_info/$do_date'
overwrite into table ${APP}.ods_order_info partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/order_detail/$do_date'
overwrite into table ${APP}.ods_order_detail partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/order_status_log/$do_date'
overwrite into table ${APP}.ods_order_status_log partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/payment_info/$do_date'
overwrite into table ${APP}.ods_payment_info partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/order_refund_info/$do_date'
overwrite into table ${APP}.ods_order_refund_info partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/cart_info/$do_date'
overwrite into table ${APP}.ods_cart_info partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/sku_info/$do_date'
overwrite into table ${APP}.ods_sku_info partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/base_category/$do_date'
overwrite into table ${APP}.ods_base_category partition (dt = '$do_date');

load data inpath '/origin_data/$APP/db/base_trademark/$do_date'
overwrite into table ${APP}.ods_base_trademark partition (dt = '$do_date');
"

case $1 in
"first")
    hive -e "$sql_once$sql_daily"
    ;;
"all")
    hive -e "$sql_daily"
    ;;
*)
    echo "用法：$0 first|all [日期]" >&2
    exit 1
    ;;
esac
