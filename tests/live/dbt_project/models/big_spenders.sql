select * from {{ ref('spend') }} where spent > 100
