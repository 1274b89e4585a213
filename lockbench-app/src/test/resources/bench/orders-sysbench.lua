-- The statements of PESSIMISTIC or ATOMIC_UPDATE, prepared on the server, on a shop's own tables.
local products = os.getenv("TABLES") .. "_products"
local orders = os.getenv("TABLES") .. "_orders"
local pessimistic = os.getenv("STRATEGY") == "PESSIMISTIC"

local function prepare_with_number(sql)
  local statement = db:prepare(sql)
  local number = statement:bind_create(sysbench.sql.type.BIGINT)
  statement:bind_param(number)
  return function(value)
    number:set(value)
    statement:execute()
  end
end

function thread_init()
  db = sysbench.sql.driver():connect()
  id = sysbench.tid + 1
  overwrite_stock = prepare_with_number("UPDATE " .. products .. " SET quantity = ?, version = version + 1 WHERE id = 1")
  decrement_stock = prepare_with_number(
    "UPDATE " .. products .. " SET quantity = quantity - ?, version = version + 1 WHERE id = 1 AND quantity >= 1")
  insert_order = prepare_with_number("INSERT INTO " .. orders .. " (id, product_id, quantity) VALUES (?, 1, 1)")
end

function event()
  db:query("BEGIN")
  if pessimistic then
    -- Sent as a text query, because sysbench cannot read the rows of a prepared statement.
    overwrite_stock(db:query_row("SELECT quantity, version FROM " .. products .. " WHERE id = 1 FOR UPDATE") - 1)
  else
    decrement_stock(1)
  end
  insert_order(id)
  db:query("COMMIT")
  id = id + sysbench.opt.threads
end
