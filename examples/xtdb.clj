;; XTDB 1.24 as a subject of the gauntlet. docs/subjects.md says how to run it.
(ns xtdb-subject
  (:require [clojure.data.json :as json]
            [clojure.java.io :as io]
            [clojure.string :as str]
            [xtdb.api :as xt])
  (:import [java.time OffsetDateTime]
           [java.util Date Properties]))

(def folder (atom nil))
(def node (atom nil))

(defn date [text]
  (Date/from (.toInstant (OffsetDateTime/parse text))))

;; Choice: XTDB ends a write that has no end at the next version, and starts one that has no start
;; at its transaction. The gauntlet means all of time, so both bounds are always given.
(def first-day (date "0001-01-01T00:00:00Z"))
(def last-day (date "9999-12-31T00:00:00Z"))

(defn period [{:keys [start end]}]
  [(some-> start date) (if end (date end) last-day)])

;; Choice: a delete with no start begins at the key's first version, which a transaction function
;; finds. From `first-day`, every deleted key would have a version from before 1970.
(def delete-function
  {:xt/id :delete
   :xt/fn '(fn [context id start end]
             (let [db (xtdb.api/db context end)
                   oldest (:xtdb.api/valid-time (first (xtdb.api/entity-history db id :asc)))]
               (if-let [start (or start oldest)] [[:xtdb.api/delete id start end]] [])))})

(defn id [{{:keys [category name]} :key}]
  {:category category :name name})

(defn stop []
  (some-> @node .close)
  (reset! node nil))

;; Choice: RocksDB, with its defaults, for all three stores. XTDB's default keeps nothing on disk.
(defn start []
  (let [rocks (fn [name] {:kv-store {:xtdb/module 'xtdb.rocksdb/->kv-store
                                     :db-dir (io/file @folder name)}})]
    (reset! node (xt/start-node {:xtdb/tx-log (rocks "log")
                                 :xtdb/document-store (rocks "documents")
                                 :xtdb/index-store (rocks "index")}))
    (xt/await-tx @node (xt/submit-tx @node [[::xt/put delete-function]]))
    nil))

;; Choice: XTDB aborts a transaction that is dated in the future, so it stamps them itself.
;; A write is acknowledged once it has been indexed and XTDB says that it was committed.
(defn write [operation]
  (let [tx (xt/submit-tx @node [operation])]
    (xt/await-tx @node tx)
    (when-not (xt/tx-committed? @node tx)
      (throw (ex-info "XTDB aborted the transaction" tx)))))

(defn put [params]
  (let [[start end] (period params)]
    (write [::xt/put {:xt/id (id params) :value (:value params)} (or start first-day) end])))

(defn delete [params]
  (write (into [::xt/fn :delete (id params)] (period params))))

;; Choice: XTDB refuses a transaction time after its latest, so the latest is asked for instead.
(defn db [valid known]
  (let [latest (::xt/tx-time (xt/latest-completed-tx @node))
        is-past (and known latest (neg? (compare (date known) latest)))]
    (xt/db @node (cond-> {::xt/valid-time valid} is-past (assoc ::xt/tx-time (date known))))))

(defn value-at [{:keys [valid known] :as params}]
  (keep :value [(xt/entity (db (date valid) known) (id params))]))

(defn timeline [{:keys [known] :as params}]
  (->> (xt/entity-history (db last-day known) (id params) :asc {:with-docs? true})
       (keep (comp :value ::xt/doc))))

;; Choice: the core has no text index, so this is a Datalog query for any of the words.
(defn recall [{:keys [words now]}]
  (->> (xt/q (db (date now) nil)
             '{:find [?fact ?value]
               :in [[?word ...]]
               :where [[?fact :value ?value] [(clojure.string/includes? ?value ?word)]]}
             (str/split words #"\s+"))
       (map second)))

(def store-methods
  {"put" put
   "delete" delete
   "delete_portion" delete
   "as_of" timeline
   "valid_at" value-at
   "bitemporal" value-at
   "recall" recall
   "restart" (fn [_] (stop) (start))
   "close" (fn [_] (stop))})

(defn version []
  (with-open [pom (io/reader (io/resource "META-INF/maven/com.xtdb/xtdb-core/pom.properties"))]
    (get (doto (Properties.) (.load pom)) "version")))

(defn initialize [_]
  {:protocol 1
   :name "xtdb"
   :version (version)
   :methods (keys store-methods)
   :traits {:tick 0.001 :wall_clock true :open_starts true :durable true :concurrent true}})

(def all-methods
  (assoc store-methods
         "initialize" initialize
         "open" (fn [params] (stop) (reset! folder (:folder params)) (start))))

(defn reply [{:keys [id method params]}]
  (json/write-str
   (merge {:jsonrpc "2.0" :id id}
          (if-let [call (all-methods method)]
            (try {:result (let [result (call params)] (cond-> result (seq? result) vec))}
                 (catch Throwable error
                   (.println System/err (str error " at " (first (.getStackTrace error))))
                   {:error {:code -32000 :message (str error)}}))
            {:error {:code -32601 :message (str "no method " method)}}))))

;; Each request gets a thread, so that calls which overlap reach XTDB overlapping.
(doseq [line (line-seq (io/reader System/in))]
  (future (.println System/out ^String (reply (json/read-str line :key-fn keyword)))))
(stop)
(System/exit 0)
