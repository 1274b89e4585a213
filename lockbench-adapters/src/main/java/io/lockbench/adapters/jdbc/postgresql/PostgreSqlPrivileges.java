package io.lockbench.adapters.jdbc.postgresql;

import io.lockbench.adapters.jdbc.Leftovers;
import io.lockbench.adapters.jdbc.PooledConnection;
import java.util.List;
import java.util.stream.Stream;

/** Queries the catalog for privileges that let an account modify data outside LockBench's schemas. */
final class PostgreSqlPrivileges {
    /** The account and every role that it inherits from or can select with SET ROLE. */
    private static final String ROLES =
            "WITH roles AS (SELECT * FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER'))\n";

    /** An OID below 16384 is that of a built-in object. The {@code has_…_privilege} functions include PUBLIC's grants. */
    private static final List<String> EXCESS_QUERIES = List.of(
            """
            SELECT attribute || CASE WHEN rolname = session_user THEN '' ELSE ' through the role ' || rolname END
            FROM roles, LATERAL (VALUES
                (rolsuper, 'SUPERUSER'), (rolcreaterole, 'CREATEROLE'), (rolreplication, 'REPLICATION')
            ) AS attributes (is_set, attribute)
            WHERE is_set""",
            """
            SELECT 'the role ' || rolname FROM roles
            WHERE starts_with(rolname, 'pg_') AND rolname NOT IN (
                'pg_database_owner', 'pg_monitor', 'pg_read_all_data', 'pg_read_all_settings', 'pg_read_all_stats',
                'pg_stat_scan_tables', 'pg_use_reserved_connections')""",
            """
            SELECT 'ADMIN OPTION on the role ' || roleid::regrole FROM pg_auth_members
            WHERE admin_option AND member IN (SELECT oid FROM roles)""",
            // A session cannot reach the objects in another database.
            """
            SELECT 'ownership of the ' || type || ' ' || identity
            FROM pg_shdepend, pg_identify_object(classid, objid, objsubid)
            WHERE deptype = 'o' AND refobjid IN (SELECT oid FROM roles) AND type != 'default acl' AND identity IS NOT NULL
                AND dbid IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
                AND CASE type WHEN 'schema' THEN name ELSE coalesce(schema, '') END !~ '{own schema}'
                AND (type != 'table' OR name !~ '{own table}')""",
            """
            SELECT 'write access to ' || relation.oid::regclass
            FROM pg_class relation JOIN pg_namespace schema ON schema.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND relation.oid != 'pg_settings'::regclass
                AND nspname !~ '{own schema}' AND relname !~ '{own table}'
                AND EXISTS (SELECT FROM roles WHERE CASE relkind
                    WHEN 'S' THEN has_sequence_privilege(roles.oid, relation.oid, 'USAGE, UPDATE')
                    ELSE has_table_privilege(roles.oid, relation.oid, 'DELETE, TRUNCATE, TRIGGER')
                        OR has_any_column_privilege(roles.oid, relation.oid, 'INSERT, UPDATE, REFERENCES') END)""",
            """
            SELECT 'CREATE on the schema ' || nspname FROM pg_namespace schema
            WHERE nspname !~ '{own schema}'
                AND EXISTS (SELECT FROM roles WHERE has_schema_privilege(roles.oid, schema.oid, 'CREATE'))""",
            // A routine in an untrusted language, such as dblink's, is not limited by its caller's privileges.
            """
            SELECT 'EXECUTE on ' || CASE WHEN prosecdef THEN 'the SECURITY DEFINER routine ' ELSE 'the untrusted routine ' END
                || routine.oid::regprocedure
            FROM pg_proc routine
                JOIN pg_namespace schema ON schema.oid = pronamespace
                JOIN pg_language language ON language.oid = prolang
            WHERE routine.oid >= 16384 AND nspname !~ '{own schema}' AND prorettype != 'event_trigger'::regtype
                AND (prosecdef OR NOT lanpltrusted AND provolatile = 'v' AND NOT EXISTS (
                    SELECT FROM pg_depend
                        JOIN pg_extension extension ON extension.oid = refobjid
                        JOIN pg_available_extension_versions ON name = extname AND trusted
                    WHERE classid = 'pg_proc'::regclass AND objid = routine.oid AND deptype = 'e'))
                AND EXISTS (SELECT FROM roles WHERE has_function_privilege(roles.oid, routine.oid, 'EXECUTE'))""",
            // A built-in function has an ACL only if it is restricted, as lo_export is.
            """
            SELECT 'EXECUTE on ' || oid::regprocedure FROM pg_proc, aclexplode(proacl)
            WHERE oid < 16384 AND (grantee = 0 OR grantee IN (SELECT oid FROM roles WHERE NOT starts_with(rolname, 'pg_')))""",
            """
            SELECT 'USAGE on the foreign server ' || srvname FROM pg_foreign_server server
            WHERE EXISTS (SELECT FROM roles WHERE has_server_privilege(roles.oid, server.oid, 'USAGE'))""",
            """
            SELECT 'USAGE on the foreign data wrapper ' || fdwname FROM pg_foreign_data_wrapper wrapper
            WHERE EXISTS (SELECT FROM roles WHERE has_foreign_data_wrapper_privilege(roles.oid, wrapper.oid, 'USAGE'))""",
            """
            SELECT 'UPDATE on the large object ' || oid FROM pg_largeobject_metadata, aclexplode(lomacl)
            WHERE privilege_type = 'UPDATE' AND (grantee = 0 OR grantee IN (SELECT oid FROM roles))""");

    private static final String PARAMETER_QUERY = """
            SELECT 'ALTER SYSTEM on the parameter ' || parname FROM pg_parameter_acl
            WHERE EXISTS (SELECT FROM roles WHERE has_parameter_privilege(roles.oid, parname, 'ALTER SYSTEM'))""";

    private PostgreSqlPrivileges() {}

    /** Returns the privileges that let the account of {@code connection} modify other data. Empty if it is confined. */
    static List<String> findExcessPrivileges(PooledConnection connection) {
        return Stream.concat(
                        EXCESS_QUERIES.stream().flatMap(query -> queryPrivileges(connection, query).stream()),
                        findServerPrivileges(connection).stream())
                .toList();
    }

    /** Returns the excess privileges that a grant to PUBLIC can give to a new role in a new database. */
    static List<String> findServerPrivileges(PooledConnection connection) {
        return queryPrivileges(connection, PARAMETER_QUERY);
    }

    /** The objects of other trials, which may be running or left over, are not other data. */
    private static List<String> queryPrivileges(PooledConnection connection, String query) {
        return connection.queryColumn(
                ROLES
                        + query.replace("{own schema}", "^(" + Leftovers.SCHEMA_NAME + "|pg_temp(_\\d+)?)$")
                                .replace("{own table}", "^" + Leftovers.TABLE_NAME + "$"),
                1);
    }
}
