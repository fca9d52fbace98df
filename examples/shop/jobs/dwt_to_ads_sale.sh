#!/bin/bash
# 销售报表：GMV、商品排行和地区销售额。用法：dwt_to_ads_sale.sh [日期]

APP=shop

# 没有给日期时处理前一天
if [ -n "$1" ]; then
    do_date=$1
else
    do_date=$(date -d "-1 day" +%F)
fi

sql="
use ${APP};

insert overwrite table ads_gmv_daycount partition (dt = '$do_date')
select
    sum(order_count),
    sum(order_amount),
    sum(payment_amount),
    sum(refund_amount),
    round(sum(order_amount) / sum(order_count), 2)
from dws_user_action_daycount
where dt = '$do_date';

insert overwrite table ads_sku_sale_top partition (dt = '$do_date')
select category1_name, sale_rank, sku_id, sku_name, tm_name, order_amount_30d, refund_rate_30d
from (
    select
        sku.category1_name,
        rank() over (partition by sku.category1_id order by t.order_amount_30d desc) as sale_rank,
        t.sku_id,
        sku.sku_name,
        sku.tm_name,
        t.order_amount_30d,
        round(t.refund_num_30d / t.order_num_30d, 4) as refund_rate_30d
    from dwt_sku_topic t
    join dwd_dim_sku_info sku on t.sku_id = sku.sku_id
    where sku.dt = '$do_date' and t.order_num_30d > 0
) ranked
where sale_rank <= 10;

insert overwrite table ads_area_sale partition (dt = '$do_date')
select
    t.province_name,
    a.iso_code,
    t.region_name,
    t.order_amount_day,
    t.order_amount_30d,
    round(t.order_amount_30d / sum(t.order_amount_30d) over (partition by t.region_name), 4)
from dwt_area_topic t
join dwd_dim_area a on t.province_id = a.province_id
where t.order_count_30d > 0;
"

spark-sql --master yarn --name "dwt_to_ads_sale_$do_date" -e "$sql"
