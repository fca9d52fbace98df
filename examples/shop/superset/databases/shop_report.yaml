database_name: shop_report
sqlalchemy_uri: mysql://superset:XXXXXXXXXX@mysql.shop.example:3306/shop_report
uuid: 5b0f6c1e-7a52-4c3d-9e10-000000000001
version: 1.0.0
