package io.lockbench.adapters.redis;

import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Optional;

/** The keys of all logical databases of a private Redis. It is kept in memory, so it outlives that server's process. */
public final class RedisSnapshot {
    private static final String SAVE_SCRIPT = """
            local commands = {}
            local function addCommand(...) commands[#commands + 1] = {...} end

            -- DUMP stores the expiry of a hash field as an absolute time.
            local function saveExpiringFields(key)
              local fields, ttls, expires = redis.call('HKEYS', key), {}, false
              for index, field in ipairs(fields) do
                ttls[index] = redis.pcall('HPTTL', key, 'FIELDS', 1, field)[1] or -1
                expires = expires or ttls[index] >= 0
              end
              if not expires then return false end
              for index, field in ipairs(fields) do
                if ttls[index] ~= -2 then addCommand('HSET', key, field, redis.call('HGET', key, field)) end
                if ttls[index] >= 0 then addCommand('HPEXPIRE', key, ttls[index], 'FIELDS', 1, field) end
              end
              return true
            end

            local database = 0
            while not redis.pcall('SELECT', database).err do
              addCommand('SELECT', database)
              for _, key in ipairs(redis.call('KEYS', '*')) do
                if redis.call('TYPE', key).ok ~= 'hash' or not saveExpiringFields(key) then
                  addCommand('RESTORE', key, 0, redis.call('DUMP', key))
                end
                local ttl = redis.call('PTTL', key)
                if ttl >= 0 then addCommand('PEXPIRE', key, string.format('%.0f', ttl)) end
              end
              database = database + 1
            end
            return cmsgpack.pack(commands)""";

    /** FLUSHALL would also drop search indexes. */
    private static final String RESTORE_SCRIPT = """
            local database = 0
            while not redis.pcall('SELECT', database).err do
              for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('DEL', key) end
              database = database + 1
            end
            for _, command in ipairs(cmsgpack.unpack(ARGV[1])) do redis.call(unpack(command)) end""";

    private static final byte[][] NO_KEYS = {};

    /** The commands that create the keys, in MessagePack. */
    private final byte[] commands;

    private final Optional<byte[]> functionLibraries;

    private RedisSnapshot(byte[] commands, Optional<byte[]> functionLibraries) {
        this.commands = commands;
        this.functionLibraries = functionLibraries;
    }

    /** Saves all keys atomically, with their remaining TTLs. */
    public static RedisSnapshot takeSnapshot(RedisServer server) {
        return server.callOnBinaryConnection(
                "take a snapshot",
                redis -> new RedisSnapshot(redis.eval(SAVE_SCRIPT, ScriptOutputType.VALUE), dumpFunctions(redis)));
    }

    private static Optional<byte[]> dumpFunctions(RedisCommands<byte[], byte[]> redis) {
        try {
            return redis.functionList().isEmpty() ? Optional.empty() : Optional.of(redis.functionDump());
        } catch (RedisCommandExecutionException unknownCommand) {
            // Functions need Redis 7.
            return Optional.empty();
        }
    }

    /**
     * Replaces all keys atomically, and disconnects no client. Function libraries are loaded only if {@code server} has
     * none, as after a restart.
     */
    public void restoreSnapshot(RedisServer server) {
        server.callOnBinaryConnection("restore the snapshot", redis -> {
            restoreKeys(redis);
            if (functionLibraries.isPresent() && redis.functionList().isEmpty()) {
                redis.functionRestore(functionLibraries.get());
            }
            return true;
        });
    }

    void restoreKeys(RedisCommands<byte[], byte[]> redis) {
        redis.eval(RESTORE_SCRIPT, ScriptOutputType.VALUE, NO_KEYS, commands);
    }
}
