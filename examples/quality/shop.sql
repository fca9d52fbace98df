-- A week of the example shop's data, up to yesterday, for SQLite.
-- One fault is planted: yesterday, 12 orders arrived without their final_amount.
BEGIN;
DROP TABLE IF EXISTS ods_order_info;
DROP TABLE IF EXISTS ods_order_detail;
DROP TABLE IF EXISTS ods_payment_info;
DROP TABLE IF EXISTS dwd_fact_order_detail;
DROP TABLE IF EXISTS dwd_fact_payment_info;
DROP TABLE IF EXISTS dwd_dim_user_info_his;
DROP TABLE IF EXISTS ads_gmv_daycount;

CREATE TEMP TABLE numbers AS
WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 240)
SELECT n FROM counted;

CREATE TEMP TABLE days AS
SELECT n AS ago, date('now', 'localtime', -n || ' days') AS dt FROM numbers WHERE n <= 7;

CREATE TABLE ods_order_info AS
SELECT
    replace(dt, '-', '') || printf('%04d', n) AS id,
    CAST(n * 7 % 60 + 1 AS TEXT) AS user_id,
    CAST(n % 34 + 1 AS TEXT) AS province_id,
    CASE n % 5 WHEN 0 THEN 'CREATED' WHEN 1 THEN 'SHIPPED' ELSE 'PAID' END AS order_status,
    20.0 + n * 37 % 480 AS original_amount,
    CASE WHEN ago > 1 OR n % 16 > 0 OR n > 192 THEN 15.0 + n * 37 % 480 END AS final_amount,
    datetime(dt, (n * 347) || ' seconds') AS create_time,
    dt
FROM days JOIN numbers ON n <= 200 + ago * 13 % 30;

CREATE TABLE ods_order_detail AS
SELECT
    id || '01' AS id, id AS order_id, CAST(rowid % 25 + 1 AS TEXT) AS sku_id,
    original_amount AS order_price, 1 AS sku_num, create_time, dt
FROM ods_order_info;

CREATE TABLE ods_payment_info AS
SELECT
    'P' || id AS id, id AS order_id, user_id,
    CASE rowid % 3 WHEN 0 THEN 'ALIPAY' WHEN 1 THEN 'WECHAT' ELSE 'CARD' END AS payment_type,
    original_amount - 5 AS total_amount, datetime(create_time, '90 seconds') AS payment_time, dt
FROM ods_order_info WHERE order_status <> 'CREATED';

CREATE TABLE dwd_fact_order_detail AS
SELECT
    d.id AS detail_id, d.order_id, o.user_id, d.sku_id, o.province_id,
    round(o.final_amount * d.order_price * d.sku_num / o.original_amount, 2) AS split_final_amount,
    d.create_time, d.dt
FROM ods_order_detail d JOIN ods_order_info o ON d.order_id = o.id;

CREATE TABLE dwd_fact_payment_info AS
SELECT id AS payment_id, order_id, user_id, payment_type, total_amount AS payment_amount, payment_time, dt
FROM ods_payment_info;

-- Every third user has changed once.
CREATE TABLE dwd_dim_user_info_his AS
SELECT
    CAST(n AS TEXT) AS user_id, printf('138****%04d', n * 97) AS phone_num, lower(hex(randomblob(32))) AS id_card,
    start_date, end_date
FROM (
    SELECT n, '2024-01-01' AS start_date, CASE n % 3 WHEN 0 THEN '2024-06-30' ELSE '9999-12-31' END AS end_date
    FROM numbers
    UNION ALL
    SELECT n, '2024-07-01', '9999-12-31' FROM numbers WHERE n % 3 = 0
)
WHERE n <= 60;

CREATE TABLE ads_gmv_daycount AS
SELECT count(DISTINCT order_id) AS order_count, sum(split_final_amount) AS gmv_amount, dt
FROM dwd_fact_order_detail GROUP BY dt;
COMMIT;
