select user_id, sum(amount) as spent from {{ source('public', 'orders') }} group by user_id
