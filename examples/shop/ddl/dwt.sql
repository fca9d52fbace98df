-- DWT 主题数据层：每个对象一行，累计值由前一天的结果加上当天的行为得到。
use shop;

drop table if exists dwt_uv_topic;
create external table dwt_uv_topic (
    `mid_id`           string comment '设备ID',
    `brand`            string comment '手机品牌',
    `model`            string comment '手机型号',
    `channel`          string comment '安装渠道',
    `login_date_first` string comment '首次启动日期',
    `login_date_last`  string comment '末次启动日期',
    `login_day_count`  bigint comment '当日启动次数',
    `login_days_total` bigint comment '累计启动天数'
) comment '设备主题宽表'
stored as orc
location '/warehouse/shop/dwt/dwt_uv_topic'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwt_user_topic;
create external table dwt_user_topic (
    `user_id`              string        comment '用户ID',
    `login_date_first`     string        comment '首次登录日期',
    `login_date_last`      string        comment '末次登录日期',
    `order_date_last`      string        comment '末次下单日期',
    `login_days_30d`       bigint        comment '最近30日登录天数',
    `login_days_total`     bigint        comment '累计登录天数',
    `order_count_30d`      bigint        comment '最近30日下单次数',
    `order_count_total`    bigint        comment '累计下单次数',
    `order_amount_30d`     decimal(16,2) comment '最近30日下单金额',
    `order_amount_total`   decimal(16,2) comment '累计下单金额',
    `payment_amount_30d`   decimal(16,2) comment '最近30日支付金额',
    `payment_amount_total` decimal(16,2) comment '累计支付金额'
) comment '用户主题宽表'
stored as orc
location '/warehouse/shop/dwt/dwt_user_topic'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwt_sku_topic;
create external table dwt_sku_topic (
    `sku_id`             string        comment '商品ID',
    `view_count_30d`     bigint        comment '最近30日详情页浏览次数',
    `view_count_total`   bigint        comment '累计详情页浏览次数',
    `order_num_30d`      bigint        comment '最近30日下单件数',
    `order_num_total`    bigint        comment '累计下单件数',
    `order_amount_30d`   decimal(16,2) comment '最近30日下单金额',
    `order_amount_total` decimal(16,2) comment '累计下单金额',
    `refund_num_30d`     bigint        comment '最近30日退货件数',
    `refund_num_total`   bigint        comment '累计退货件数'
) comment '商品主题宽表'
stored as orc
location '/warehouse/shop/dwt/dwt_sku_topic'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwt_area_topic;
create external table dwt_area_topic (
    `province_id`        string        comment '省份ID',
    `province_name`      string        comment '省份名称',
    `region_name`        string        comment '大区名称',
    `order_amount_day`   decimal(16,2) comment '当日下单金额',
    `order_count_30d`    bigint        comment '最近30日下单次数',
    `order_count_total`  bigint        comment '累计下单次数',
    `order_amount_30d`   decimal(16,2) comment '最近30日下单金额',
    `order_amount_total` decimal(16,2) comment '累计下单金额'
) comment '地区主题宽表'
stored as orc
location '/warehouse/shop/dwt/dwt_area_topic'
tblproperties ('orc.compress' = 'snappy');
