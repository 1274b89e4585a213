\restrict i6yb6WDRvJXbOfVT5VfdPQh0eXA2BnMCivmq75UF66jH25SEsxdZimjDO4aDhDK
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
DROP PUBLICATION pub;
DROP POLICY p ON public.products;
DROP TRIGGER t ON public.products;
DROP RULE r ON public.empty;
ALTER TABLE ONLY public.products DROP CONSTRAINT products_pkey;
ALTER TABLE ONLY public.empty DROP CONSTRAINT empty_r_d_excl;
ALTER TABLE public.products ALTER COLUMN id DROP DEFAULT;
DROP VIEW public.v;
DROP SEQUENCE public.products_id_seq;
DROP MATERIALIZED VIEW public.mv;
DROP TABLE public.products;
DROP TABLE public.empty;
DROP TABLE audit.log;
DROP FUNCTION public.trg();
DROP FUNCTION public.f(a integer);
DROP TYPE public.mood;
DROP EXTENSION citext;
DROP EXTENSION btree_gist;
DROP SCHEMA audit;
CREATE SCHEMA audit;
ALTER SCHEMA audit OWNER TO app;
ALTER SCHEMA public OWNER TO app;
CREATE EXTENSION IF NOT EXISTS btree_gist WITH SCHEMA public;
COMMENT ON EXTENSION btree_gist IS 'support for indexing common datatypes in GiST';
CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;
COMMENT ON EXTENSION citext IS 'data type for case-insensitive character strings';
CREATE TYPE public.mood AS ENUM (
    'sad',
    'ok'
);
ALTER TYPE public.mood OWNER TO app;
CREATE FUNCTION public.f(a integer) RETURNS integer
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT 1;
 SELECT
         CASE
             WHEN (a > 0) THEN 1
             ELSE 2
         END AS "case";
END;
ALTER FUNCTION public.f(a integer) OWNER TO app;
CREATE FUNCTION public.trg() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN INSERT INTO audit.log(note) VALUES ('it''s; :x'); RETURN NEW; END $$;
ALTER FUNCTION public.trg() OWNER TO app;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE audit.log (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now(),
    note text
);
ALTER TABLE audit.log OWNER TO app;
ALTER TABLE audit.log ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME audit.log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.empty (
    r integer,
    d int4range
);
ALTER TABLE public.empty OWNER TO app;
CREATE TABLE public.products (
    id integer NOT NULL,
    stock integer NOT NULL,
    name public.citext,
    m public.mood,
    doc jsonb,
    b bytea,
    owner text,
    tags text[]
);
ALTER TABLE public.products OWNER TO app;
COMMENT ON TABLE public.products IS 'x;y';
CREATE MATERIALIZED VIEW public.mv AS
 SELECT id
   FROM public.products
  WITH NO DATA;
ALTER MATERIALIZED VIEW public.mv OWNER TO app;
CREATE SEQUENCE public.products_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.products_id_seq OWNER TO app;
ALTER SEQUENCE public.products_id_seq OWNED BY public.products.id;
CREATE VIEW public.v AS
 SELECT id,
    (doc ? 'a'::text) AS h
   FROM public.products;
ALTER VIEW public.v OWNER TO app;
ALTER TABLE ONLY public.products ALTER COLUMN id SET DEFAULT nextval('public.products_id_seq'::regclass);
COPY audit.log (id, at, note) FROM stdin;
\.
COPY public.empty (r, d) FROM stdin;
\.
COPY public.products (id, stock, name, m, doc, b, owner, tags) FROM stdin;
1	100	it's\t\\. ;\n\\.\n‘x’ /* $$	ok	{"a": 1}	\\x00ff	\N	{a,"b c"}
2	5	\N	\N	\N	\N	\N	\N
\.
SELECT pg_catalog.setval('audit.log_id_seq', 1, false);
SELECT pg_catalog.setval('public.products_id_seq', 2, true);
ALTER TABLE ONLY public.empty
    ADD CONSTRAINT empty_r_d_excl EXCLUDE USING gist (r WITH =, d WITH &&);
ALTER TABLE ONLY public.products
    ADD CONSTRAINT products_pkey PRIMARY KEY (id);
CREATE RULE r AS
    ON DELETE TO public.empty DO (
 NOTIFY a;
 NOTIFY b;
);
CREATE TRIGGER t AFTER UPDATE ON public.products FOR EACH ROW EXECUTE FUNCTION public.trg();
CREATE POLICY p ON public.products TO reader USING (true);
ALTER TABLE public.products ENABLE ROW LEVEL SECURITY;
CREATE PUBLICATION pub FOR ALL TABLES WITH (publish = 'insert, update, delete, truncate');
ALTER PUBLICATION pub OWNER TO admin;
REVOKE ALL ON FUNCTION public.f(a integer) FROM PUBLIC;
GRANT SELECT ON TABLE public.products TO reader;
ALTER DEFAULT PRIVILEGES FOR ROLE app GRANT SELECT ON TABLES TO reader;
REFRESH MATERIALIZED VIEW public.mv;
\unrestrict i6yb6WDRvJXbOfVT5VfdPQh0eXA2BnMCivmq75UF66jH25SEsxdZimjDO4aDhDK
