package statement

import "testing"

func TestCompare(t *testing.T) {
	var wrong misses
	defer wrong.atMost(t, 5)
	for want, pairs := range map[Relation][][2]string{
		Replaces: {
			{"The tile server listens on port 7070", "the tile server is on port 7171 now"},
			{"Tiles expire after 7 days", "tiles expire after 12 hours"},
			{"We use Leaflet for the viewer", "we switched the viewer to MapLibre"},
			{"We use Leaflet", "we replaced Leaflet with MapLibre"},
			{"The default basemap is Positron", "actually the default basemap is Voyager"},
			{"Tiles are kept for 30 days", "legal asked for it, tiles are kept for 10 days"},
			{"Edits are allowed on shared maps", "remember: edits are not allowed on shared maps"},
			{"I prefer metric units", "I prefer imperial units"},
			{"The default basemap is Positron", "Voyager is the default basemap now"},
			{"瓦片缓存 7 天", "瓦片缓存改成 3 天了"},
			{"底图用高德", "底图现在换成天地图了"},
			{"The tile server runs on port 7070", "tile server 端口改成 7171 了"},
			{"Fix the legend. Also remember the tile port is 7070. Thanks!", "the tile port is 7171 now"},
		},
		Same: {
			{"We use MapLibre for the viewer", "remember that the viewer uses MapLibre"},
			{"use ogr2ogr", "no, use ogr2ogr, not Fiona"},
			{"Don't round coordinates", "never round coordinates"},
			{"瓦片服务的端口是 7070", "记住：瓦片服务端口为 7070"},
		},
		Unrelated: {
			{"The tile server listens on 7070", "the style server listens on 7171 now"},
			{"The server port is 7070", "the preview server port is 7171 now"},
			{"The tile cache TTL is 60s", "the tile cache size is 2 GB now"},
			{"We use GDAL for rasters", "we use Fiona for vectors now"},
			{"The viewer uses MapLibre", "remember: the viewer uses Turf"},
			{"The viewer uses MapLibre", "remember: the viewer also uses Turf now"},
			{"The tile bucket is private", "remember: the tile bucket is versioned"},
			{"Never log coordinates", "never log addresses"},
			{"We use GDAL for rasters", "don't use GDAL"},
			{"The tile server listens on 7070", "the tile server runs on 4 hosts now"},
			{"Layer 1 is roads", "remember: layer 2 is roads"},
			{"Is the tile port 7070?", "the tile port is 7171 now"},
			{"国内底图用高德", "海外底图现在用 Mapbox"},
		},
	} {
		for _, pair := range pairs {
			found := Find(pair[1], auto)
			if len(found) != 1 {
				wrong.add("Find(%q) = %+v, want one statement", pair[1], found)
			} else if got := Compare(found[0], pair[0]); got != want {
				wrong.add("Compare(%+v, %q) = %d, want %d", found[0], pair[0], got, want)
			}
		}
	}
}

// A statement that is taken for a repeat is not kept, so that mistake loses what was said.
func TestWhatSaysMoreOrOtherwiseIsNoRepeat(t *testing.T) {
	for _, pair := range [][2]string{
		{"Edits are allowed on shared maps", "Edits are not allowed on shared maps"},
		{"The tile server listens on a port", "The tile server listens on port 7070"},
		{"Tiles are PNG", "Tiles are PNG with transparent oceans and baked labels"},
		{"瓦片可以缓存", "瓦片不可以缓存"},
	} {
		if Compare(Statement{Text: pair[1]}, pair[0]) == Same {
			t.Errorf("%q repeats %q", pair[1], pair[0])
		}
	}
}

func TestASentenceRepeatsItselfInALongerMessage(t *testing.T) {
	for _, rule := range []string{"Always run the linter before you commit", "Tiles are PNG", "提交之前先跑一遍测试"} {
		if got := Compare(Statement{Text: rule}, rule+".\nNow add the refund endpoint."); got != Same {
			t.Errorf("%q: got %d", rule, got)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	for b.Loop() {
		Compare(Statement{Text: "The tile server is on port 7171 now"}, "The style server listens on port 7070")
	}
}

func TestARuleThatNamesAnotherInItsPlaceReplacesIt(t *testing.T) {
	const older = "Always use npm in this repo"
	for newer, replaces := range map[string]bool{
		"From now on, always use pnpm instead of npm in this repo": true,
		"Never use npm in this repo, use pnpm":                     true,
		"Always use pnpm, not npm, in this repo":                   true,
		"Always use npm instead of yarn in this repo":              false,
	} {
		if got := Compare(Statement{Text: newer}, older); (got == Replaces) != replaces {
			t.Errorf("%q: got %d", newer, got)
		}
	}
}
