#!/bin/bash
# 用 Sqoop 把业务库导入 HDFS。用法：mysql_to_hdfs.sh first|all [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$2" ]; then
    do_date=$2
else
    do_date=$(date -d "-1 day" +%F)
fi

import_table() {
    sqoop import \
        --connect "jdbc:mysql://mysql.shop.example:3306/$APP" \
        --username etl \
        --password-file /user/etl/mysql.password \
        --query "$2 and \$CONDITIONS" \
        --target-dir "/origin_data/$APP/db/$1/$do_date" \
        --delete-target-dir \
        --fields-terminated-by '\t' \
        --num-mappers 1
}

# 省份和大区几乎不变，只在首次导入
import_once() {
    import_table base_province "
        select id, name, region_id, area_code, iso_code
        from base_province
        where (1 = 1)"
    import_table base_region "
        select id, region_name
        from base_region
        where (1 = 1)"
}

import_daily() {
    import_table user_info "
        select id, login_name, real_name, phone_num, id_card, email, gender, birthday,
               user_level, create_time, operate_time
        from user_info
        where (date(create_time) = '$do_date' or date(operate_time) = '$do_date')"
    import_table order_info "
        select id, user_id, province_id, order_status, consignee, consignee_tel,
               delivery_address, original_amount, discount_amount,
               freight_amount, final_amount, create_time, operate_time
        from order_info
        where (date(create_time) = '$do_date' or date(operate_time) = '$do_date')"
    import_table order_detail "
        select id, order_id, sku_id, order_price, sku_num, source_type, create_time
        from order_detail
        where (date(create_time) = '$do_date')"
    import_table order_status_log "
        select id, order_id, order_status, operate_time
        from order_status_log
        where (date(operate_time) = '$do_date')"
    import_table payment_info "
        select id, order_id, user_id, trade_no, payment_type, total_amount, payment_time
        from payment_info
        where (date(payment_time) = '$do_date')"
    import_table order_refund_info "
        select id, order_id, user_id, sku_id, refund_num, refund_amount, refund_reason,
               create_time
        from order_refund_info
        where (date(create_time) = '$do_date')"
    import_table cart_info "
        select id, user_id, sku_id, cart_price, sku_num, is_ordered, create_time
        from cart_info
        where (1 = 1)"
    import_table sku_info "
        select id, sku_name, price, weight, tm_id, category_id, create_time
        from sku_info
        where (1 = 1)"
    import_table base_category "
        select id, name, parent_id
        from base_category
        where (1 = 1)"
    import_table base_trademark "
        select id, tm_name
        from base_trademark
        where (1 = 1)"
}

case $1 in
"first")
    import_once
    import_daily
    ;;
"all")
    import_daily
    ;;
*)
    echo "用法：$0 first|all [日期]" >&2
    exit 1
    ;;
esac
