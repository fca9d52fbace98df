#!/bin/bash
# 用 Sqoop 把一天的报表导出到 MySQL。用法：ads_to_mysql.sh [日期]

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

for table in ads_active_user_count ads_gmv_daycount ads_sku_sale_top ads_area_sale; do
    mysql --login-path=report -h mysql.shop.example shop_report -e "truncate table $table"
    sqoop export \
        --connect jdbc:mysql://mysql.shop.example:3306/shop_report \
        --username etl \
        --password-file /user/etl/mysql.password \
        --table "$table" \
        --export-dir "/warehouse/shop/ads/$table/dt=$do_date" \
        --input-fields-terminated-by '\t' \
        --num-mappers 1
done
