-- ADS 数据应用层：报表直接读取的结果，按统计日期分区。
use shop;

drop table if exists ads_uv_count;
create external table ads_uv_count (
    `day_count`   bigint comment '当日启动的设备数',
    `week_count`  bigint comment '本周启动的设备数',
    `month_count` bigint comment '本月启动的设备数',
    `new_count`   bigint comment '当日新增设备数'
) comment '日、周、月设备数'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_uv_count';

drop table if exists ads_active_user_count;
create external table ads_active_user_count (
    `user_level` string        comment '会员等级',
    `dau`        bigint        comment '日活跃用户数',
    `wau`        bigint        comment '最近7日活跃用户数',
    `mau`        bigint        comment '最近30日活跃用户数',
    `stickiness` decimal(10,4) comment '用户粘性（日活除以月活）'
) comment '活跃用户统计表'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_active_user_count';

drop table if exists ads_user_retention;
create external table ads_user_retention (
    `first_date`      string        comment '首次登录日期',
    `retention_day`   int           comment '留存天数',
    `new_count`       bigint        comment '当日新增用户数',
    `retention_count` bigint        comment '留存用户数',
    `retention_rate`  decimal(10,4) comment '留存率'
) comment '新用户留存率'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_user_retention';

drop table if exists ads_user_funnel;
create external table ads_user_funnel (
    `login_users`           bigint        comment '登录人数',
    `cart_users`            bigint        comment '加购人数',
    `order_users`           bigint        comment '下单人数',
    `payment_users`         bigint        comment '支付人数',
    `login_to_order_rate`   decimal(10,4) comment '登录到下单的转化率',
    `order_to_payment_rate` decimal(10,4) comment '下单到支付的转化率'
) comment '用户行为转化漏斗'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_user_funnel';

drop table if exists ads_gmv_daycount;
create external table ads_gmv_daycount (
    `order_count`      bigint        comment '订单数',
    `gmv_amount`       decimal(16,2) comment '成交总额',
    `payment_amount`   decimal(16,2) comment '实付金额',
    `refund_amount`    decimal(16,2) comment '退款金额',
    `avg_order_amount` decimal(16,2) comment '平均每单金额'
) comment '每日成交总额（GMV）'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_gmv_daycount';

drop table if exists ads_sku_sale_top;
create external table ads_sku_sale_top (
    `category1_name`   string        comment '一级品类名称',
    `sale_rank`        int           comment '名次',
    `sku_id`           string        comment '商品ID',
    `sku_name`         string        comment '商品名称',
    `tm_name`          string        comment '品牌名称',
    `order_amount_30d` decimal(16,2) comment '最近30日下单金额',
    `refund_rate_30d`  decimal(10,4) comment '最近30日退货率'
) comment '各品类商品销售额前十名'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_sku_sale_top';

drop table if exists ads_area_sale;
create external table ads_area_sale (
    `province_name`    string        comment '省份名称',
    `iso_code`         string        comment 'ISO 3166-2 代码',
    `region_name`      string        comment '大区名称',
    `order_amount_day` decimal(16,2) comment '当日下单金额',
    `order_amount_30d` decimal(16,2) comment '最近30日下单金额',
    `region_share`     decimal(10,4) comment '最近30日在大区内的占比'
) comment '各省份销售额'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_area_sale';

drop table if exists ads_recall_user_list;
create external table ads_recall_user_list (
    `user_id`              string        comment '用户ID',
    `real_name`            string        comment '姓名（已脱敏）',
    `contact_tel`          string        comment '联系电话',
    `silent_days`          int           comment '未登录天数',
    `payment_amount_total` decimal(16,2) comment '累计支付金额'
) comment '流失用户短信召回名单'
partitioned by (`dt` string comment '统计日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ads/ads_recall_user_list';
