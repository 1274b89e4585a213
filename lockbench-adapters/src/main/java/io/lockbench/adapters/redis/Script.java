package io.lockbench.adapters.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.Base16;
import java.util.concurrent.CompletableFuture;

/** A Lua script. Runs with EVALSHA, and falls back to EVAL if the server has not cached it. */
record Script(String text, String digest, ScriptOutputType outputType) {
    Script(String text, ScriptOutputType outputType) {
        this(text, Base16.digest(text.getBytes(UTF_8)), outputType);
    }

    /** Sends EVAL with the full script without blocking, so that no NOSCRIPT reply needs handling. */
    CompletableFuture<Object> sendAsync(
            StatefulRedisConnection<String, String> redis, String[] keys, String... arguments) {
        return redis.async().eval(text, outputType, keys, arguments).toCompletableFuture();
    }

    /** Runs the script and returns its result. Throws Redis errors as {@code AttemptFailedException}. */
    Object executeScript(StatefulRedisConnection<String, String> redis, String[] keys, String... arguments) {
        try {
            try {
                return redis.sync().evalsha(digest, outputType, keys, arguments);
            } catch (RedisNoScriptException e) {
                return redis.sync().eval(text, outputType, keys, arguments);
            }
        } catch (RedisException e) {
            throw RedisServer.toAttemptFailure(e);
        }
    }
}
