shop:
  target: test
  outputs:
    test:
      type: postgres
      host: 127.0.0.1
      port: 23432
      user: reader
      password: "{{ env_var('DBT_ENV_SECRET_PASSWORD') }}"
      dbname: shop
      schema: public
