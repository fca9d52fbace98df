-- ODS 原始数据层：日志和业务库的数据原样落地，按天分区。
create database if not exists shop;
use shop;

drop table if exists ods_start_log;
create external table ods_start_log (
    `line` string comment '一条启动日志（JSON）'
) comment '启动日志原始表'
partitioned by (`dt` string comment '业务日期')
stored as textfile
location '/warehouse/shop/ods/ods_start_log';

drop table if exists ods_event_log;
create external table ods_event_log (
    `line` string comment '一批用户事件（JSON）'
) comment '事件日志原始表'
partitioned by (`dt` string comment '业务日期')
stored as textfile
location '/warehouse/shop/ods/ods_event_log';

drop table if exists ods_user_info;
create external table ods_user_info (
    `id`           string comment '用户ID',
    `login_name`   string comment '登录名',
    `real_name`    string comment '姓名',
    `phone_num`    string comment '手机号',
    `id_card`      string comment '身份证号',
    `email`        string comment '邮箱',
    `gender`       string comment '性别',
    `birthday`     string comment '生日',
    `user_level`   string comment '会员等级',
    `create_time`  string comment '注册时间',
    `operate_time` string comment '修改时间'
) comment '用户表（新增及变化）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_user_info';

drop table if exists ods_order_info;
create external table ods_order_info (
    `id`               string        comment '订单ID',
    `user_id`          string        comment '用户ID',
    `province_id`      string        comment '省份ID',
    `order_status`     string        comment '订单状态',
    `consignee`        string        comment '收货人',
    `consignee_tel`    string        comment '收货人手机号',
    `delivery_address` string        comment '收货地址',
    `original_amount`  decimal(16,2) comment '原价金额',
    `discount_amount`  decimal(16,2) comment '优惠金额',
    `freight_amount`   decimal(16,2) comment '运费',
    `final_amount`     decimal(16,2) comment '应付金额',
    `create_time`      string        comment '下单时间',
    `operate_time`     string        comment '修改时间'
) comment '订单表（新增及变化）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_order_info';

drop table if exists ods_order_detail;
create external table ods_order_detail (
    `id`          string        comment '明细ID',
    `order_id`    string        comment '订单ID',
    `sku_id`      string        comment '商品ID',
    `order_price` decimal(16,2) comment '成交单价',
    `sku_num`     bigint        comment '购买件数',
    `source_type` string        comment '下单入口',
    `create_time` string        comment '下单时间'
) comment '订单明细表（增量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_order_detail';

drop table if exists ods_order_status_log;
create external table ods_order_status_log (
    `id`           string comment '流水ID',
    `order_id`     string comment '订单ID',
    `order_status` string comment '订单状态',
    `operate_time` string comment '变更时间'
) comment '订单状态流水表（增量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_order_status_log';

drop table if exists ods_payment_info;
create external table ods_payment_info (
    `id`           string        comment '支付ID',
    `order_id`     string        comment '订单ID',
    `user_id`      string        comment '用户ID',
    `trade_no`     string        comment '支付渠道交易号',
    `payment_type` string        comment '支付方式',
    `total_amount` decimal(16,2) comment '支付金额',
    `payment_time` string        comment '支付时间'
) comment '支付流水表（增量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_payment_info';

drop table if exists ods_order_refund_info;
create external table ods_order_refund_info (
    `id`            string        comment '退单ID',
    `order_id`      string        comment '订单ID',
    `user_id`       string        comment '用户ID',
    `sku_id`        string        comment '商品ID',
    `refund_num`    bigint        comment '退货件数',
    `refund_amount` decimal(16,2) comment '退款金额',
    `refund_reason` string        comment '退单原因',
    `create_time`   string        comment '退单时间'
) comment '退单表（增量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_order_refund_info';

drop table if exists ods_cart_info;
create external table ods_cart_info (
    `id`          string        comment '购物车记录ID',
    `user_id`     string        comment '用户ID',
    `sku_id`      string        comment '商品ID',
    `cart_price`  decimal(16,2) comment '加购时单价',
    `sku_num`     bigint        comment '加购件数',
    `is_ordered`  string        comment '是否已下单',
    `create_time` string        comment '加购时间'
) comment '购物车表（全量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_cart_info';

drop table if exists ods_sku_info;
create external table ods_sku_info (
    `id`          string        comment '商品ID',
    `sku_name`    string        comment '商品名称',
    `price`       decimal(16,2) comment '标价',
    `weight`      decimal(16,2) comment '重量（千克）',
    `tm_id`       string        comment '品牌ID',
    `category_id` string        comment '二级品类ID',
    `create_time` string        comment '上架时间'
) comment '商品表（全量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_sku_info';

drop table if exists ods_base_category;
create external table ods_base_category (
    `id`        string comment '品类ID',
    `name`      string comment '品类名称',
    `parent_id` string comment '上级品类ID'
) comment '品类表（全量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_base_category';

drop table if exists ods_base_trademark;
create external table ods_base_trademark (
    `id`      string comment '品牌ID',
    `tm_name` string comment '品牌名称'
) comment '品牌表（全量）'
partitioned by (`dt` string comment '业务日期')
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_base_trademark';

drop table if exists ods_base_province;
create external table ods_base_province (
    `id`        string comment '省份ID',
    `name`      string comment '省份名称',
    `region_id` string comment '大区ID',
    `area_code` string comment '行政区划代码',
    `iso_code`  string comment 'ISO 3166-2 代码'
) comment '省份表'
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_base_province';

drop table if exists ods_base_region;
create external table ods_base_region (
    `id`          string comment '大区ID',
    `region_name` string comment '大区名称'
) comment '大区表'
row format delimited fields terminated by '\t'
stored as textfile
location '/warehouse/shop/ods/ods_base_region';
