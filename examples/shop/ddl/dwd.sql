-- DWD 明细数据层：解析日志，清洗并脱敏业务数据，建成维度表和事实表。
use shop;

drop table if exists dwd_start_log;
create external table dwd_start_log (
    `mid_id`      string comment '设备ID',
    `user_id`     string comment '用户ID，未登录时为空',
    `brand`       string comment '手机品牌',
    `model`       string comment '手机型号',
    `os`          string comment '操作系统',
    `channel`     string comment '安装渠道',
    `app_version` string comment '应用版本',
    `area_code`   string comment '行政区划代码',
    `entry`       string comment '启动入口',
    `loading_ms`  bigint comment '启动耗时（毫秒）',
    `ts`          bigint comment '启动时间戳'
) comment '启动日志明细表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_start_log'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_base_event_log;
create external table dwd_base_event_log (
    `mid_id`     string comment '设备ID',
    `user_id`    string comment '用户ID，未登录时为空',
    `area_code`  string comment '行政区划代码',
    `event_name` string comment '事件名称',
    `event_json` string comment '事件内容（JSON）',
    `ts`         bigint comment '事件时间戳'
) comment '事件日志基础明细表，一行一个事件'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_base_event_log'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_page_log;
create external table dwd_page_log (
    `mid_id`       string comment '设备ID',
    `user_id`      string comment '用户ID',
    `page_id`      string comment '页面ID',
    `last_page_id` string comment '来源页面ID',
    `sku_id`       string comment '商品ID，仅详情页有值',
    `during_ms`    bigint comment '停留时长（毫秒）',
    `ts`           bigint comment '浏览时间戳'
) comment '页面浏览明细表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_page_log'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_display_log;
create external table dwd_display_log (
    `mid_id`  string comment '设备ID',
    `user_id` string comment '用户ID',
    `page_id` string comment '页面ID',
    `sku_id`  string comment '商品ID',
    `slot`    int    comment '曝光位次',
    `ts`      bigint comment '曝光时间戳'
) comment '商品曝光明细表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_display_log'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_dim_sku_info;
create external table dwd_dim_sku_info (
    `sku_id`         string        comment '商品ID',
    `sku_name`       string        comment '商品名称',
    `price`          decimal(16,2) comment '标价',
    `tm_id`          string        comment '品牌ID',
    `tm_name`        string        comment '品牌名称',
    `category2_id`   string        comment '二级品类ID',
    `category2_name` string        comment '二级品类名称',
    `category1_id`   string        comment '一级品类ID',
    `category1_name` string        comment '一级品类名称',
    `create_time`    string        comment '上架时间'
) comment '商品维度表（每日全量）'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_dim_sku_info'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_dim_area;
create external table dwd_dim_area (
    `province_id`   string comment '省份ID',
    `province_name` string comment '省份名称',
    `area_code`     string comment '行政区划代码',
    `iso_code`      string comment 'ISO 3166-2 代码',
    `region_id`     string comment '大区ID',
    `region_name`   string comment '大区名称'
) comment '地区维度表'
stored as orc
location '/warehouse/shop/dwd/dwd_dim_area'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_dim_user_info_his;
create external table dwd_dim_user_info_his (
    `user_id`     string comment '用户ID',
    `login_name`  string comment '登录名',
    `real_name`   string comment '姓名（已脱敏）',
    `phone_num`   string comment '手机号（已脱敏）',
    `id_card`     string comment '身份证号（SHA-256 摘要）',
    `email`       string comment '邮箱（已脱敏）',
    `gender`      string comment '性别',
    `birth_year`  int    comment '出生年份',
    `user_level`  string comment '会员等级',
    `create_time` string comment '注册时间',
    `start_date`  string comment '生效日期',
    `end_date`    string comment '失效日期，9999-12-31 表示当前有效'
) comment '用户维度拉链表'
stored as orc
location '/warehouse/shop/dwd/dwd_dim_user_info_his'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_dim_user_info_his_tmp;
create external table dwd_dim_user_info_his_tmp (
    `user_id`     string comment '用户ID',
    `login_name`  string comment '登录名',
    `real_name`   string comment '姓名（已脱敏）',
    `phone_num`   string comment '手机号（已脱敏）',
    `id_card`     string comment '身份证号（SHA-256 摘要）',
    `email`       string comment '邮箱（已脱敏）',
    `gender`      string comment '性别',
    `birth_year`  int    comment '出生年份',
    `user_level`  string comment '会员等级',
    `create_time` string comment '注册时间',
    `start_date`  string comment '生效日期',
    `end_date`    string comment '失效日期，9999-12-31 表示当前有效'
) comment '用户维度拉链临时表'
stored as orc
location '/warehouse/shop/dwd/dwd_dim_user_info_his_tmp'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_fact_order_info;
create external table dwd_fact_order_info (
    `order_id`        string        comment '订单ID',
    `user_id`         string        comment '用户ID',
    `province_id`     string        comment '省份ID',
    `order_status`    string        comment '订单状态',
    `consignee_tel`   string        comment '收货人手机号',
    `create_time`     string        comment '下单时间',
    `payment_time`    string        comment '支付时间',
    `delivery_time`   string        comment '发货时间',
    `finish_time`     string        comment '完成时间',
    `cancel_time`     string        comment '取消时间',
    `original_amount` decimal(16,2) comment '原价金额',
    `discount_amount` decimal(16,2) comment '优惠金额',
    `freight_amount`  decimal(16,2) comment '运费',
    `final_amount`    decimal(16,2) comment '应付金额'
) comment '订单累积型快照事实表，按下单日期分区'
partitioned by (`dt` string comment '下单日期')
stored as orc
location '/warehouse/shop/dwd/dwd_fact_order_info'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_fact_order_detail;
create external table dwd_fact_order_detail (
    `detail_id`          string        comment '明细ID',
    `order_id`           string        comment '订单ID',
    `user_id`            string        comment '用户ID',
    `sku_id`             string        comment '商品ID',
    `province_id`        string        comment '省份ID',
    `source_type`        string        comment '下单入口',
    `sku_num`            bigint        comment '购买件数',
    `original_amount`    decimal(16,2) comment '原价金额',
    `split_final_amount` decimal(16,2) comment '按原价分摊的应付金额',
    `create_time`        string        comment '下单时间'
) comment '订单明细事务型事实表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_fact_order_detail'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_fact_payment_info;
create external table dwd_fact_payment_info (
    `payment_id`     string        comment '支付ID',
    `order_id`       string        comment '订单ID',
    `user_id`        string        comment '用户ID',
    `province_id`    string        comment '省份ID',
    `payment_type`   string        comment '支付方式',
    `payment_amount` decimal(16,2) comment '支付金额',
    `payment_time`   string        comment '支付时间'
) comment '支付事务型事实表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_fact_payment_info'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_fact_order_refund;
create external table dwd_fact_order_refund (
    `refund_id`     string        comment '退单ID',
    `order_id`      string        comment '订单ID',
    `user_id`       string        comment '用户ID',
    `sku_id`        string        comment '商品ID',
    `refund_num`    bigint        comment '退货件数',
    `refund_amount` decimal(16,2) comment '退款金额',
    `refund_reason` string        comment '退单原因',
    `create_time`   string        comment '退单时间'
) comment '退单事务型事实表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_fact_order_refund'
tblproperties ('orc.compress' = 'snappy');

drop table if exists dwd_fact_cart_info;
create external table dwd_fact_cart_info (
    `cart_id`     string        comment '购物车记录ID',
    `user_id`     string        comment '用户ID',
    `sku_id`      string        comment '商品ID',
    `sku_num`     bigint        comment '加购件数',
    `cart_amount` decimal(16,2) comment '加购金额',
    `create_time` string        comment '加购时间'
) comment '购物车周期型快照事实表'
partitioned by (`dt` string comment '业务日期')
stored as orc
location '/warehouse/shop/dwd/dwd_fact_cart_info'
tblproperties ('orc.compress' = 'snappy');
