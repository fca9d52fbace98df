-- 业务库：Sqoop 每天从这里导入。
create database if not exists shop;
use shop;

create table `user_info` (
    `id`           bigint        comment '用户ID',
    `login_name`   varchar(100)  comment '登录名',
    `real_name`    varchar(100)  comment '姓名',
    `phone_num`    varchar(100)  comment '手机号',
    `id_card`      varchar(100)  comment '身份证号',
    `email`        varchar(100)  comment '邮箱',
    `gender`       varchar(100)  comment '性别',
    `birthday`     date          comment '生日',
    `user_level`   varchar(100)  comment '会员等级',
    `create_time`  datetime      comment '注册时间',
    `operate_time` datetime      comment '修改时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '用户表';

create table `order_info` (
    `id`               bigint        comment '订单ID',
    `user_id`          bigint        comment '用户ID',
    `province_id`      bigint        comment '省份ID',
    `order_status`     varchar(100)  comment '订单状态',
    `consignee`        varchar(100)  comment '收货人',
    `consignee_tel`    varchar(100)  comment '收货人手机号',
    `delivery_address` varchar(500)  comment '收货地址',
    `original_amount`  decimal(16,2) comment '原价金额',
    `discount_amount`  decimal(16,2) comment '优惠金额',
    `freight_amount`   decimal(16,2) comment '运费',
    `final_amount`     decimal(16,2) comment '应付金额',
    `create_time`      datetime      comment '下单时间',
    `operate_time`     datetime      comment '修改时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '订单表';

create table `order_detail` (
    `id`          bigint        comment '明细ID',
    `order_id`    bigint        comment '订单ID',
    `sku_id`      bigint        comment '商品ID',
    `order_price` decimal(16,2) comment '成交单价',
    `sku_num`     bigint        comment '购买件数',
    `source_type` varchar(100)  comment '下单入口',
    `create_time` datetime      comment '下单时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '订单明细表';

create table `order_status_log` (
    `id`           bigint        comment '流水ID',
    `order_id`     bigint        comment '订单ID',
    `order_status` varchar(100)  comment '订单状态',
    `operate_time` datetime      comment '变更时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '订单状态流水表';

create table `payment_info` (
    `id`           bigint        comment '支付ID',
    `order_id`     bigint        comment '订单ID',
    `user_id`      bigint        comment '用户ID',
    `trade_no`     varchar(100)  comment '支付渠道交易号',
    `payment_type` varchar(100)  comment '支付方式',
    `total_amount` decimal(16,2) comment '支付金额',
    `payment_time` datetime      comment '支付时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '支付流水表';

create table `order_refund_info` (
    `id`            bigint        comment '退单ID',
    `order_id`      bigint        comment '订单ID',
    `user_id`       bigint        comment '用户ID',
    `sku_id`        bigint        comment '商品ID',
    `refund_num`    bigint        comment '退货件数',
    `refund_amount` decimal(16,2) comment '退款金额',
    `refund_reason` varchar(100)  comment '退单原因',
    `create_time`   datetime      comment '退单时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '退单表';

create table `cart_info` (
    `id`          bigint        comment '购物车记录ID',
    `user_id`     bigint        comment '用户ID',
    `sku_id`      bigint        comment '商品ID',
    `cart_price`  decimal(16,2) comment '加购时单价',
    `sku_num`     bigint        comment '加购件数',
    `is_ordered`  varchar(100)  comment '是否已下单',
    `create_time` datetime      comment '加购时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '购物车表';

create table `sku_info` (
    `id`          bigint        comment '商品ID',
    `sku_name`    varchar(100)  comment '商品名称',
    `price`       decimal(16,2) comment '标价',
    `weight`      decimal(16,2) comment '重量（千克）',
    `tm_id`       bigint        comment '品牌ID',
    `category_id` bigint        comment '二级品类ID',
    `create_time` datetime      comment '上架时间',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '商品表';

create table `base_category` (
    `id`        bigint        comment '品类ID',
    `name`      varchar(100)  comment '品类名称',
    `parent_id` bigint        comment '上级品类ID',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '品类表';

create table `base_trademark` (
    `id`      bigint        comment '品牌ID',
    `tm_name` varchar(100)  comment '品牌名称',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '品牌表';

create table `base_province` (
    `id`        bigint        comment '省份ID',
    `name`      varchar(100)  comment '省份名称',
    `region_id` bigint        comment '大区ID',
    `area_code` varchar(100)  comment '行政区划代码',
    `iso_code`  varchar(100)  comment 'ISO 3166-2 代码',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '省份表';

create table `base_region` (
    `id`          bigint        comment '大区ID',
    `region_name` varchar(100)  comment '大区名称',
    primary key (`id`)
) engine = InnoDB default charset = utf8mb4 comment = '大区表';
