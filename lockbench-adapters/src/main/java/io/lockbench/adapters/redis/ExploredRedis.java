package io.lockbench.adapters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lockbench.adapters.ServerUrl;
import io.lockbench.domain.explore.RowChanges;
import io.lockbench.domain.explore.service.StatementShapes;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The private Redis of a started service, while one variant is explored. Its current keys are the initial state. */
public final class ExploredRedis implements AutoCloseable {
    /** Calls {@code visit} with each key of each logical database, and returns {@code result}. */
    private static final String FOR_EACH_KEY = """
            local result = {}
            local database = 0
            local function visit(key) %s end
            while not redis.pcall('SELECT', database).err do
              for _, key in ipairs(redis.call('KEYS', '*')) do visit(key) end
              database = database + 1
            end
            return result""";

    private static final String FREEZE_SCRIPT = FOR_EACH_KEY.formatted("""
            local ttl = redis.call('PTTL', key)
            if ttl >= 0 then result[#result + 1] = key end
            if ttl >= 0 and ttl < 600000 then redis.call('PEXPIRE', key, 3600000) end""");

    private static final String EXPIRE_SCRIPT =
            FOR_EACH_KEY.formatted("if key == ARGV[1] then redis.call('DEL', key) end");

    /** Returns each key, its value, and whether it expires. Like a table's rows, items are compared without order or stream id. */
    private static final String READ_SCRIPT = FOR_EACH_KEY.formatted("""
            local commands = {string = {'GET'}, list = {'LRANGE', 0, -1}, set = {'SMEMBERS'}, hash = {'HGETALL'}, zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, stream = {'XRANGE', '-', '+'}}
            local kind = redis.call('TYPE', key).ok
            local command = commands[kind] or {'DUMP'}
            local value = redis.call(command[1], key, unpack(command, 2))
            if kind == 'stream' then
              for index, entry in ipairs(value) do value[index] = table.concat(entry[2], ' ') end
            end
            if type(value) == 'table' then
              local step, items = (kind == 'hash' or kind == 'zset') and 2 or 1, {}
              for index = 1, #value, step do items[#items + 1] = table.concat(value, '=', index, index + step - 1) end
              table.sort(items)
              value = table.concat(items, ', ')
            end
            result[#result + 1] = key
            result[#result + 1] = (database > 0 and 'database ' .. database .. ': ' or '') .. tostring(value)
            result[#result + 1] = tostring(redis.call('PTTL', key) >= 0)""");

    private static final int ESCAPE_LENGTH = 4;

    private final RedisServer server;
    private final RedisCommands<byte[], byte[]> redis;
    private final RedisSnapshot snapshot;
    private final Set<RowChanges.Row> initialRows;

    /** The bytes of each key that {@link #freezeLeases} last returned. */
    private final Map<String, byte[]> leaseKeysByText = new HashMap<>();

    public ExploredRedis(ServerUrl url) {
        this.server = new RedisServer(url);
        this.redis = server.openBinaryConnection().sync();
        freezeLeases();
        this.snapshot = RedisSnapshot.takeSnapshot(server);
        this.initialRows = readRows();
    }

    private List<byte[]> runScript(String script, byte[]... arguments) {
        try {
            return redis.<List<byte[]>>eval(script, ScriptOutputType.MULTI, new byte[0][], arguments);
        } catch (RedisException e) {
            throw RedisServer.createFailure("Redis could not run a script of the exploration", e);
        }
    }

    /** Decodes UTF-8, with a hexadecimal escape for each malformed byte, so that distinct binary values stay distinct. */
    private static String decodeBytes(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer input = ByteBuffer.wrap(bytes);
        CharBuffer output = CharBuffer.allocate(ESCAPE_LENGTH * bytes.length);
        while (decoder.decode(input, output, /* endOfInput= */ true).isError()) {
            output.put("\\x").put(HexFormat.of().toHexDigits(input.get()));
        }
        return output.flip().toString();
    }

    public void restoreState() {
        try {
            snapshot.restoreKeys(redis);
        } catch (RedisException e) {
            throw RedisServer.createFailure("Redis could not restore the snapshot", e);
        }
    }

    /** Extends each time to live beyond any schedule, and returns those keys, sorted. */
    public List<String> freezeLeases() {
        leaseKeysByText.clear();
        runScript(FREEZE_SCRIPT).forEach(key -> leaseKeysByText.put(decodeBytes(key), key));
        return leaseKeysByText.keySet().stream().sorted().toList();
    }

    public void expireLease(String key) {
        runScript(EXPIRE_SCRIPT, leaseKeysByText.getOrDefault(key, key.getBytes(UTF_8)));
    }

    /** Keys that differ only in their ids form one table. */
    private Set<RowChanges.Row> readRows() {
        List<String> entries =
                runScript(READ_SCRIPT).stream().map(ExploredRedis::decodeBytes).toList();
        Set<RowChanges.Row> rows = new HashSet<>();
        for (int index = 0; index < entries.size(); index += 3) {
            Map<String, String> values =
                    new TreeMap<>(Map.of("key", entries.get(index), "value", entries.get(index + 1)));
            if (Boolean.parseBoolean(entries.get(index + 2))) {
                values.put(RowChanges.TTL_COLUMN, "set");
            }
            rows.add(new RowChanges.Row(
                    RowChanges.REDIS_PREFIX + StatementShapes.maskKeyIds(entries.get(index)), values));
        }
        return rows;
    }

    public RowChanges readChanges() {
        Map<RowChanges.Row, Integer> counts = new HashMap<>();
        readRows().forEach(row -> counts.put(row, 1));
        initialRows.forEach(row -> counts.merge(row, -1, (_, _) -> null));
        return new RowChanges(counts);
    }

    @Override
    public void close() {
        server.close();
    }
}
