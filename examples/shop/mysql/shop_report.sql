-- 报表库：保存 ADS 最新一天的结果，供 Superset 查询。
create database if not exists shop_report;
use shop_report;

create table `ads_active_user_count` (
    `user_level` varchar(100)  comment '会员等级',
    `dau`        bigint        comment '日活跃用户数',
    `wau`        bigint        comment '最近7日活跃用户数',
    `mau`        bigint        comment '最近30日活跃用户数',
    `stickiness` decimal(10,4) comment '用户粘性（日活除以月活）'
) engine = InnoDB default charset = utf8mb4 comment = '活跃用户统计表';

create table `ads_gmv_daycount` (
    `order_count`      bigint        comment '订单数',
    `gmv_amount`       decimal(16,2) comment '成交总额',
    `payment_amount`   decimal(16,2) comment '实付金额',
    `refund_amount`    decimal(16,2) comment '退款金额',
    `avg_order_amount` decimal(16,2) comment '平均每单金额'
) engine = InnoDB default charset = utf8mb4 comment = '每日成交总额';

create table `ads_sku_sale_top` (
    `category1_name`   varchar(100)  comment '一级品类名称',
    `sale_rank`        int           comment '名次',
    `sku_id`           bigint        comment '商品ID',
    `sku_name`         varchar(100)  comment '商品名称',
    `tm_name`          varchar(100)  comment '品牌名称',
    `order_amount_30d` decimal(16,2) comment '最近30日下单金额',
    `refund_rate_30d`  decimal(10,4) comment '最近30日退货率'
) engine = InnoDB default charset = utf8mb4 comment = '各品类商品销售额前十名';

create table `ads_area_sale` (
    `province_name`    varchar(100)  comment '省份名称',
    `iso_code`         varchar(100)  comment 'ISO 3166-2 代码',
    `region_name`      varchar(100)  comment '大区名称',
    `order_amount_day` decimal(16,2) comment '当日下单金额',
    `order_amount_30d` decimal(16,2) comment '最近30日下单金额',
    `region_share`     decimal(10,4) comment '最近30日在大区内的占比'
) engine = InnoDB default charset = utf8mb4 comment = '各省份销售额';
