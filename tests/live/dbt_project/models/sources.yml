sources:
  - name: public
    tables:
      - name: orders
