#!/bin/bash
# 商品和地区维度。用法：ods_to_dwd_dim.sh first|all [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$2" ]; then
    do_date=$2
else
    do_date=$(date -d "-1 day" +%F)
fi

sql_area="
insert overwrite table ${APP}.dwd_dim_area
select p.id, p.name, p.area_code, p.iso_code, r.id, r.region_name
from ${APP}.ods_base_province p
join ${APP}.ods_base_region r on p.region_id = r.id;
"

sql_sku="
with category as (
    select id, name, parent_id from ${APP}.ods_base_category where dt = '$do_date'
)
insert overwrite table ${APP}.dwd_dim_sku_info partition (dt = '$do_date')
select
    sku.id,
    trim(sku.sku_name),
    sku.price,
    sku.tm_id,
    nvl(tm.tm_name, '其他'),
    c2.id,
    c2.name,
    c1.id,
    c1.name,
    sku.create_time
from ${APP}.ods_sku_info sku
left join ${APP}.ods_base_trademark tm on sku.tm_id = tm.id and tm.dt = '$do_date'
left join category c2 on sku.category_id = c2.id
left join category c1 on c2.parent_id = c1.id
where sku.dt = '$do_date';
"

case $1 in
"first")
    hive -e "$sql_area$sql_sku"
    ;;
"all")
    hive -e "$sql_sku"
    ;;
*)
    echo "用法：$0 first|all [日期]" >&2
    exit 1
    ;;
esac
