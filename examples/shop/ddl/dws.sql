-- DWS 服务数据层：每个主题一张宽表，一行是一个对象一天的行为。
use shop;

drop table if exists dws_uv_detail_daycount;
create external table dws_uv_detail_daycount (
    `mid_id`         string comment '设备ID',
    `brand`          string comment '手机品牌',
    `model`          string comment '手机型号',
    `channel`        string comment '安装渠道',
    `login_count`    bigint comment '启动次数',
    `page_count`     bigint comment '浏览页面数',
    `during_seconds` bigint comment '停留时长（秒）'
) comment '每日设备行为表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dws/dws_uv_detail_daycount'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dws_user_action_daycount;
create external table dws_user_action_daycount (
    `user_id`        string        comment '用户ID',
    `login_count`    bigint        comment '登录次数',
    `cart_count`     bigint        comment '加购次数',
    `order_count`    bigint        comment '下单次数',
    `order_amount`   decimal(16,2) comment '下单金额',
    `payment_count`  bigint        comment '支付次数',
    `payment_amount` decimal(16,2) comment '支付金额',
    `refund_count`   bigint        comment '退单次数',
    `refund_amount`  decimal(16,2) comment '退款金额'
) comment '每日用户行为宽表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dws/dws_user_action_daycount'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dws_sku_action_daycount;
create external table dws_sku_action_daycount (
    `sku_id`        string        comment '商品ID',
    `display_count` bigint        comment '曝光次数',
    `view_count`    bigint        comment '详情页浏览次数',
    `order_num`     bigint        comment '下单件数',
    `order_amount`  decimal(16,2) comment '下单金额',
    `refund_num`    bigint        comment '退货件数',
    `refund_amount` decimal(16,2) comment '退款金额'
) comment '每日商品行为宽表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dws/dws_sku_action_daycount'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dws_area_stats_daycount;
create external table dws_area_stats_daycount (
    `province_id`    string        comment '省份ID',
    `province_name`  string        comment '省份名称',
    `region_name`    string        comment '大区名称',
    `login_count`    bigint        comment '启动次数',
    `order_count`    bigint        comment '下单次数',
    `order_amount`   decimal(16,2) comment '下单金额',
    `payment_amount` decimal(16,2) comment '支付金额'
) comment '每日地区统计表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dws/dws_area_stats_daycount'
tblproperties ('orc.compress' = 'snappy');
